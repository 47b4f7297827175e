// Shows the conditions that it runs under, and writes the file that it is given or lists the folder.

#include <tensorsleuth/probe.h>

#include <dirent.h>
#include <sys/random.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace {

void list(const char* folder) {
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        std::printf("%s", entry.path().filename().c_str());
    std::printf(" ");
    dirent** entries = nullptr;
    const int count = scandir(folder, &entries, nullptr, nullptr);
    for (int index = 0; index < count; ++index)
        std::printf("%s", entries[index]->d_name);
}

void sendEveryEvent() {
    tensorsleuth::probe("\"caf\u00e9\"\n\xFF", 5, tensorsleuth::expecting(6).rtol(0.5));
    tensorsleuth::probe("null", static_cast<const float*>(nullptr), 2);
}

} // namespace

/// Makes this program pass for one that has loaded oneDNN.
extern "C" const int* dnnl_version() {
    static const int numbers[] = {1, 2, 3};
    return numbers;
}

int main(int count, char** arguments) {
    if (count > 1 && std::string_view(arguments[1]) == "--every-event") {
        sendEveryEvent();
        return 0;
    }
    if (count > 1 && std::filesystem::is_directory(arguments[1])) {
        list(arguments[1]);
        return 0;
    }
    auto* fresh = static_cast<unsigned char*>(std::malloc(8));
    tensorsleuth::probe("fresh", fresh, 8);
    std::free(fresh);

    std::uint64_t entropy = 0;
    if (getrandom(&entropy, sizeof entropy, 0) < 0)
        return 1;
    tensorsleuth::probe("entropy", entropy);

    const char* threads = std::getenv("OMP_NUM_THREADS");
    std::printf("%s", threads ? threads : "unset");
    if (std::FILE* file = count > 1 ? std::fopen(arguments[1], "w") : nullptr)
        std::fclose(file);
}
