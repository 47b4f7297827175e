#include "core/launch/cpu_level.h"

#include "core/base/machine.h"

#include <algorithm>

namespace sleuth {

std::vector<CpuLevel> lowerCpuLevels() {
    const std::vector<std::string> features = cpuFeatures();
    std::vector<CpuLevel> levels;
    if (std::ranges::count(features, "avx512f") > 0)
        levels.push_back(CpuLevel::Avx2);
    if (std::ranges::count(features, "avx") > 0)
        levels.push_back(CpuLevel::Sse4);
    return levels;
}

void holdTo(CpuLevel level, std::map<std::string, std::string>& environment) {
    if (level == CpuLevel::Native)
        return;
    const bool avx2 = level == CpuLevel::Avx2;
    environment["ATEN_CPU_CAPABILITY"] = avx2 ? "avx2" : "default";
    environment["MKL_ENABLE_INSTRUCTIONS"] = avx2 ? "AVX2" : "SSE4_2";
    environment["ONEDNN_MAX_CPU_ISA"] = environment["DNNL_MAX_CPU_ISA"] = avx2 ? "AVX2" : "SSE41";
    environment["OPENBLAS_CORETYPE"] = avx2 ? "Haswell" : "Nehalem";
    environment["FBGEMM_ENABLE_INSTRUCTIONS"] = "AVX2"; // Its lowest.
    // By the names of all versions. The agent keeps those that this NumPy can switch off.
    environment["NPY_DISABLE_CPU_FEATURES"] =
        std::string(avx2 ? "" : "AVX,F16C,FMA3,FMA4,XOP,AVX2,X86_V3,") +
        "AVX512F,AVX512CD,AVX512_KNL,AVX512_KNM,AVX512_SKX,AVX512_CLX,AVX512_CNL,AVX512_ICL,AVX512_SPR,X86_V4";
}

} // namespace sleuth
