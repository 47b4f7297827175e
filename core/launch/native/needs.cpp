#include "core/launch/native/needs.h"

#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace sleuth {
namespace {

using Phrases = std::vector<std::string>;

/// Builds with FBGEMM of 1.8.0 and 1.11.0 have the bug; those of 1.12.1 and later do not.
constexpr std::pair firstFixedTorch{1, 12};

Phrases lacking(const MachineFacts& facts, Phrases features) {
    std::erase_if(features, [&](const std::string& name) { return std::ranges::count(facts.cpuFeatures, name) > 0; });
    return features;
}

std::vector<Message> explainEmptyMatmul(const MachineFacts& facts) {
    std::vector<Message> notes;
    Phrases reasons;
    const std::string build = facts.torchBuild();
    const std::size_t versionAt = std::min(build.find("TORCH_VERSION="), build.size());
    if (std::pair version{0, 0};
        std::sscanf(build.c_str() + versionAt, "TORCH_VERSION=%d.%d", &version.first, &version.second) != 2) {
        notes.push_back(say("torch-build-unknown"));
    } else {
        if (version >= firstFixedTorch)
            reasons.push_back(
                fmt::format("it was fixed after torch 1.11, and this is {}.{}", version.first, version.second));
        if (build.find("-DUSE_FBGEMM") == std::string::npos)
            reasons.emplace_back("this torch was built without FBGEMM, whose kernel is the faulty one");
    }
    if (const Phrases absent = lacking(facts, {"avx512f", "avx512bw", "avx512dq", "avx512vl"}); !absent.empty())
        reasons.push_back(fmt::format("this CPU lacks AVX-512 ({}), without which FBGEMM takes a correct path",
                                      fmt::join(absent, ", ")));
    if (!reasons.empty()) {
        notes.push_back(say("bug-cannot-show", fmt::format("{}", fmt::join(reasons, "; and "))));
        notes.push_back(say("bug-shows-elsewhere", facts.otherTorchHint));
    }
    return notes;
}

std::vector<Message> explainGemmScratch(const MachineFacts& facts) {
    if (lacking(facts, {"avx2"}).empty())
        return {};
    return {say("bug-cannot-show", "this CPU lacks AVX2, and it is oneDNN's AVX2 kernel that was seen to have it")};
}

} // namespace

std::vector<Message> explainUnmetNeeds(const std::string& needs, const MachineFacts& facts) {
    if (needs == "fbgemm-int64-gemm")
        return explainEmptyMatmul(facts);
    if (needs == "onednn-avx2-gemm")
        return explainGemmScratch(facts);
    if (!needs.empty())
        throw std::invalid_argument(fmt::format("the index of scenarios names an unknown need, `{}`", needs));
    return {};
}

} // namespace sleuth
