#include "core/base/notebook.h"
#include "core/base/text.h"

#include <gtest/gtest.h>

namespace sleuth {
namespace {

using namespace std::literals;

TEST(Text, KeepsOnlyWholeCharactersThatAreWanted) {
    const auto kept = [](std::string_view text) {
        return keepCharacters(
            text, [](char32_t code) { return code != U'é'; }, [](std::string_view) { return "?"s; });
    };
    EXPECT_EQ(kept("a€é😀"), "a€??😀");
    // Cut off, overlong, a surrogate, past U+10FFFF, and Latin-1.
    for (const std::string_view broken : {"\xE2\x82", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE9"}) {
        EXPECT_FALSE(isUtf8(broken));
        EXPECT_EQ(kept(broken), std::string(broken.size(), '?'));
        EXPECT_EQ(kept(std::string(broken) + "€"), std::string(broken.size(), '?') + "€");
    }
}

TEST(Text, IsDecodedAsItsMarkSays) {
    EXPECT_EQ(decodeText("\xEF\xBB\xBF€"), "€");
    EXPECT_EQ(decodeText("\xFF\xFEx\0\xAC\x20\x3D\xD8\0\xDE"sv), "x€😀");
    EXPECT_EQ(decodeText("\xFE\xFF\0x\x20\xAC"sv), "x€");
    for (const std::string_view undecoded : {"\xFF\xFE\x3D\xD8", "caf\xE9", ""})
        EXPECT_EQ(decodeText(undecoded), undecoded);
}

TEST(Text, IsCutBetweenCharacters) {
    EXPECT_EQ(characterStart("a€b", 3), 1U);
    EXPECT_EQ(characterStart("a€b", 4), 4U);
}

TEST(Notebook, IsKnownByItsPath) {
    EXPECT_EQ(notebookPath("a#cell1/train.IPYNB#cell12")->file, "a#cell1/train.IPYNB");
    EXPECT_EQ(notebookPath("train.ipynb#cell12")->cell, 12U);
    EXPECT_EQ(notebookPath("a#cell1/train.ipynb")->cell, 0U);
    EXPECT_FALSE(notebookPath("train.py#cell1"));
    EXPECT_FALSE(notebookPath("train.ipynb#cellar"));
}

TEST(Notebook, CountsCellsOfEveryKind) {
    const std::string notebook = R"({"cells": [{"cell_type": "markdown", "source": ["# Title"]},
        {"cell_type": "code", "source": ["a = 1\n", "b = 2"]}, {"cell_type": "code", "source": "c = 3"}]})";
    EXPECT_EQ(notebookCode(notebook, 2), "a = 1\nb = 2");
    EXPECT_EQ(notebookCode(notebook, 0), "# Cell 2\na = 1\nb = 2\n\n# Cell 3\nc = 3");
    EXPECT_EQ(notebookCode(notebook, 4), "");
    EXPECT_EQ(notebookCode(notebook.substr(0, 80), 1), "");
}

} // namespace
} // namespace sleuth
