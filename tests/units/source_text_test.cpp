#include "core/base/files.h"
#include "core/base/source_text.h"
#include "core/launch/workspace.h"

#include <gtest/gtest.h>

namespace sleuth {
namespace {

TEST(NativeSources, AreTheUsersUnlessInstalledOrAbsent) {
    const Workspace scratch;
    const auto made = [&](const char* name) {
        const std::filesystem::path path = scratch.folder() / name;
        std::filesystem::create_directories(path.parent_path());
        writeFile(path, "");
        return path.string();
    };
    EXPECT_TRUE(isUsersSource(made("project/kernel.cpp")));
    EXPECT_FALSE(isUsersSource(made("pytorch/aten/src/ATen/Gemm.cpp")));
    EXPECT_FALSE(isUsersSource(made("prefix/include/tensorsleuth/probe.h")));
    EXPECT_FALSE(isUsersSource(scratch.folder() / "built/elsewhere.cpp"));
    EXPECT_FALSE(isUsersSource("/usr/include/stdio.h"));
}

} // namespace
} // namespace sleuth
