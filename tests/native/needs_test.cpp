#include "core/launch/native/needs.h"

#include <gmock/gmock.h>

namespace sleuth {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::vector<std::string> withAvx512{"avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl"};
constexpr const char* affectedBuild = "CXX_FLAGS=-DUSE_FBGEMM -O2, TORCH_VERSION=1.11.0, USE_CUDA=0";

std::vector<std::string> explain(const std::string& needs, const MachineFacts& facts) {
    std::vector<std::string> sentences;
    for (const Message& note : explainUnmetNeeds(needs, facts))
        sentences.push_back(sentenceOf(note));
    return sentences;
}

std::vector<std::string> explainMatmul(const std::vector<std::string>& features, const std::string& build) {
    return explain("fbgemm-int64-gemm", {features, [&] { return build; }});
}

TEST(Needs, NothingIsSaidWhereTheBugCanShow) {
    EXPECT_THAT(explainMatmul(withAvx512, affectedBuild), IsEmpty());
    EXPECT_THAT(explain("onednn-avx2-gemm", {withAvx512}), IsEmpty());
}

TEST(Needs, OnlyTheUnmetConditionIsNamed) {
    EXPECT_THAT(explainMatmul({"avx2", "avx512f"}, affectedBuild).at(0),
                AllOf(HasSubstr("(avx512bw, avx512dq, avx512vl)"), Not(HasSubstr("built")), Not(HasSubstr("fixed"))));
    EXPECT_THAT(explainMatmul(withAvx512, "TORCH_VERSION=1.8.0").at(0),
                AllOf(HasSubstr("without FBGEMM"), Not(HasSubstr("AVX")), Not(HasSubstr("fixed"))));
    EXPECT_THAT(explainMatmul(withAvx512, "-DUSE_FBGEMM TORCH_VERSION=2.6.0").at(0),
                AllOf(HasSubstr("this is 2.6"), Not(HasSubstr("AVX")), Not(HasSubstr("built"))));
    EXPECT_THAT(explain("onednn-avx2-gemm", {{"asimd"}}), ElementsAre(HasSubstr("lacks AVX2")));
}

TEST(Needs, AnUnknownBuildIsNotSaidToLackAnything) {
    EXPECT_THAT(explainMatmul(withAvx512, ""), ElementsAre(HasSubstr("did not say")));
}

} // namespace
} // namespace sleuth
