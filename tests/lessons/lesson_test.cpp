#include "core/lessons/heap_story.h"
#include "core/lessons/page.h"

#include <gmock/gmock.h>

#include <random>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string sample = R"(---
finds: rng, threads
memcheck: yes
---
# A title

Some words.

```
## Fix
- [x] code
```

## Predict

Which?

- [ ] This,
  and more.
  > No,
  > never.
- [x] That.

## See

[Here](show:out%232), and ![](heap:)

## Fix

Mend it.
)";

std::string replaced(std::string text, std::string_view part, std::string_view with) {
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + with.size()))
        text.replace(at, part.size(), with);
    return text;
}

std::string complaintAbout(const std::string& text) {
    try {
        static_cast<void>(parseLesson(text, "lesson.md"));
        return "";
    } catch (const BadLesson& refusal) {
        return refusal.what();
    }
}

TEST(LessonText, HasItsSettingsStepsAndChoices) {
    const LessonText lesson = parseLesson(sample, "");
    EXPECT_EQ(lesson.title, "A title");
    EXPECT_EQ(lesson.introduction, "Some words.\n\n```\n## Fix\n- [x] code\n```");
    EXPECT_EQ(lesson.question, "Which?");
    EXPECT_THAT(lesson.choices, ElementsAre(LessonText::Choice{"This, and more.", "No, never.", false},
                                            LessonText::Choice{"That.", "", true}));
    EXPECT_EQ(lesson.fix, "Mend it.");
    EXPECT_THAT(lesson.finds, ElementsAre(Cause::Threads, Cause::Rng));
    EXPECT_TRUE(lesson.needsMemcheck);
    EXPECT_THAT(linksIn(lesson), ElementsAre(PageLink{PageLink::Kind::Show, "out#2"}, PageLink{PageLink::Kind::Heap}));
}

TEST(LessonText, ReadsAlikeHoweverItWasSaved) {
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + replaced(sample, "\n", "\r\n"), replaced(sample, "\n", "\r"),
          replaced(sample, " ", "\xC2\xA0"), "\n\n" + sample + "\n \n", sample.substr(0, sample.size() - 1),
          replaced(sample, "## See", "## SEE  "), replaced(sample, "- [x] That", "* [X] That")})
        EXPECT_EQ(parseLesson(saved, ""), parseLesson(sample, "")) << saved;
}

TEST(LessonText, NamesWhatIsWrongAndWhere) {
    for (const auto& [part, with, complaint] : std::initializer_list<std::array<const char*, 3>>{
             {"rng", "luck", "lesson.md:2: `luck` is no cause"},
             {"yes", "perhaps", "lesson.md:3: `memcheck` must be"},
             {"finds", "find", "lesson.md:2: `find` is no setting"},
             {"# A title", "A title", "lesson.md:5: a lesson begins with its title"},
             {"## See", "## Look", "lesson.md:24: `Look` is no step"},
             {"## See", "## Predict", "lesson.md:24: there is a second"},
             {"Mend it.", "", "no text under `## Fix`"},
             {"Mend it.", "```", "never closed"},
             {"[x] That", "[ ] That", "with a right one"},
             {"words", "w\xF6rds", "not UTF-8"}})
        EXPECT_THAT(complaintAbout(replaced(sample, part, with)), HasSubstr(complaint));
}

TEST(LessonPage, MakesNoMarkupOfAnAuthorsText) {
    const std::string html =
        pageHtml("<b onclick=x> [a](javascript:x) [b](file:///x) ![c](http://example.org/p.png) [d](show:t) "
                 "[e](https://example.org/)");
    EXPECT_EQ(html, "<p>&lt;b onclick=x&gt; <a>a</a> <a>b</a> c <a>d</a> <a href=\"https://example.org/\">e</a></p>\n");
    EXPECT_THAT(pageHtml("[d](show:t)", {.keepsPageLinks = true}), HasSubstr("href=\"show:t\""));
}

TEST(LessonPage, NeverLoadsOrRunsAnythingWhateverThePieces) {
    constexpr std::array pieces{"![", "[",      "](",       ")",    "<",  ">", "\"", "`",  "\\", "\n",
                                " ",  "script", "https://", "img ", "a ", "&", "]",  ": ", "|",  "src="};
    std::mt19937 random(8);
    for (int round = 0; round < 3000; ++round) {
        std::string markdown;
        for (auto count = random() % 24; count > 0; --count)
            markdown += pieces.at(random() % pieces.size());
        const std::string html = replaced(pageHtml(markdown), "<a href=\"https://", "");
        for (const char* tag : {"<img", "<script", "<a href"})
            ASSERT_THAT(html, Not(HasSubstr(tag))) << markdown;
    }
}

heap::BlockUse use(std::uint64_t line, std::uint64_t address, bool freed, std::uint64_t file = 1) {
    return {file << 32 | line, address, 48, 512, freed};
}

std::vector<std::string> told(const HeapStory& story) {
    std::vector<std::string> lines;
    lines.reserve(story.steps.size());
    for (const HeapStory::Step& step : story.steps)
        lines.push_back(std::to_string(step.line) + " " + step.what);
    return lines;
}

TEST(HeapStory, FollowsABlockFromOwnerToOwner) {
    const HeapReport heap{.sourceFiles = {{1, "a.py"}, {2, "b.py"}},
                          .blockUses = {use(1, 900, false), use(1, 100, false), use(1, 900, true),
                                        use(1, 500, false, 2), use(2, 100, true), use(3, 100, false),
                                        use(4, 700, false)}};
    const HeapStory story = tellHeapStory(heap, "a.py", "old = f()\ndel old\n  new = g()\nprint(h())\n");
    EXPECT_THAT(told(story), ElementsAre("1 `old` gets a new block", "2 `old` frees its block",
                                         "3 `new` gets the block that `old` had", "4 `line 4` gets a new block"));
    EXPECT_EQ(story.steps.at(2).cells.at(0).state, HeapStory::Cell::State::Reused);
    EXPECT_EQ(story.steps.at(2).cells.at(1).state, HeapStory::Cell::State::Unused);
    EXPECT_FALSE(story.cutShort);
}

TEST(HeapStory, SaysWhenThereIsMoreThanItDraws) {
    HeapReport heap{.sourceFiles = {{1, "a.py"}}};
    for (std::uint64_t line = 1; line < 100; ++line)
        heap.blockUses.push_back(use(line, line * 2048, false));
    const HeapStory story = tellHeapStory(heap, "a.py", "");
    EXPECT_EQ(story.places.size(), 6);
    EXPECT_THAT(drawHeap(story), HasSubstr("and so are later lines"));
}

} // namespace
} // namespace sleuth
