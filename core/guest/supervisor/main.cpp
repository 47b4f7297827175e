// Answers the file calls that a run makes without libc. See core/guest/files/supervisor/supervisor.h.

extern "C" int tensorsleuth_files_supervise(int count, char** arguments);

int main(int count, char** arguments) {
    return tensorsleuth_files_supervise(count, arguments);
}
