#include "core/launch/native/needs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace sleuth {
namespace {

using Sentences = std::vector<std::string>;

/// Builds with FBGEMM of 1.8.0 and 1.11.0 have the bug; those of 1.12.1 and later do not.
constexpr std::pair firstFixedTorch{1, 12};

Sentences lacking(const MachineFacts& facts, Sentences features) {
    std::erase_if(features, [&](const std::string& name) { return std::ranges::count(facts.cpuFeatures, name) > 0; });
    return features;
}

Sentences explainEmptyMatmul(const MachineFacts& facts) {
    Sentences sentences;
    Sentences reasons;
    const std::string build = facts.torchBuild();
    const std::size_t versionAt = std::min(build.find("TORCH_VERSION="), build.size());
    if (std::pair version{0, 0};
        std::sscanf(build.c_str() + versionAt, "TORCH_VERSION=%d.%d", &version.first, &version.second) != 2) {
        sentences.emplace_back("This torch did not say how it was built, so the bug may be unable to show.");
    } else {
        if (version >= firstFixedTorch)
            reasons.push_back(
                fmt::format("it was fixed after torch 1.11, and this is {}.{}", version.first, version.second));
        if (build.find("-DUSE_FBGEMM") == std::string::npos)
            reasons.emplace_back("this torch was built without FBGEMM, whose kernel is the faulty one");
    }
    if (const Sentences absent = lacking(facts, {"avx512f", "avx512bw", "avx512dq", "avx512vl"}); !absent.empty())
        reasons.push_back(fmt::format("this CPU lacks AVX-512 ({}), without which FBGEMM takes a correct path",
                                      fmt::join(absent, ", ")));
    if (!reasons.empty()) {
        sentences.push_back(fmt::format("The bug cannot show here: {}.", fmt::join(reasons, "; and ")));
        sentences.push_back(fmt::format("It shows with conda-forge's torch 1.11 (chosen {}) on a CPU with AVX-512. "
                                        "The scenario recreated-blocked-kernel shows its mechanism anywhere.",
                                        facts.otherTorchHint));
    }
    return sentences;
}

Sentences explainGemmScratch(const MachineFacts& facts) {
    if (lacking(facts, {"avx2"}).empty())
        return {};
    return {"The bug cannot show here: this CPU lacks AVX2, and it is oneDNN's AVX2 kernel that was seen to have it."};
}

} // namespace

std::vector<std::string> explainUnmetNeeds(const std::string& needs, const MachineFacts& facts) {
    if (needs == "fbgemm-int64-gemm")
        return explainEmptyMatmul(facts);
    if (needs == "onednn-avx2-gemm")
        return explainGemmScratch(facts);
    if (!needs.empty())
        throw std::invalid_argument(fmt::format("the index of scenarios names an unknown need, `{}`", needs));
    return {};
}

} // namespace sleuth
