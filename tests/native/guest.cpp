// Shows the conditions that it runs under, and writes the file that it is given.

#include <tensorsleuth/probe.h>

#include <sys/random.h>

#include <cstdio>
#include <cstdlib>

int main(int count, char** arguments) {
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
