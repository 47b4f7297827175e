#include "core/base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace sleuth {

std::vector<std::string> cpuFeatures() {
    std::ifstream info("/proc/cpuinfo");
    std::string line;
    while (std::getline(info, line) && !line.starts_with("flags") && !line.starts_with("Features")) {
    }
    line += ' ';
    std::vector<std::string> features;
    for (const char* name : {"sse4_2", "avx", "avx2", "fma", "avx_vnni", "avx512f", "avx512bw", "avx512dq", "avx512vl",
                             "avx512_vnni", "avx512_bf16", "amx_tile", "asimd", "sve"})
        if (line.find(std::string(" ") + name + " ") != std::string::npos)
            features.emplace_back(name);
    return features;
}

int usableCores() {
    cpu_set_t allowed;
    return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool hasGpu() {
    // NVIDIA's, AMD's, and any under WSL. Intel's have no file that a mere display lacks.
    return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/kfd", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
}

std::optional<std::string> findProgram(const std::string& name) {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable ? variable : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path path = std::filesystem::path(folder) / name;
        std::error_code ignored;
        if (std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0)
            return path;
    }
    return std::nullopt;
}

} // namespace sleuth
