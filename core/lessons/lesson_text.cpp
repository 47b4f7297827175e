#include "core/base/text.h"
#include "core/lessons/lesson.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace sleuth {
namespace {

struct Section {
    std::string_view heading;
    std::string LessonText::*text;
    bool required;
};

constexpr std::array sections{Section{"Predict", &LessonText::question, true}, Section{"See", &LessonText::see, true},
                              Section{"Fix", &LessonText::fix, true}, Section{"Hint", &LessonText::hint, false},
                              Section{"Remember", &LessonText::remember, false}};

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool sameWord(std::string_view left, std::string_view right) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(left, right, {}, lower, lower);
}

/// Without the no-break spaces of pasted text, and with "\n" for every kind of line end.
std::string normalized(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) == "\xC2\xA0") {
            plain += ' ';
            ++at;
        } else if (text.substr(at, 2) != "\r\n") {
            plain += text[at] == '\r' ? '\n' : text[at];
        }
    }
    return plain;
}

class Parser {
public:
    explicit Parser(const std::string& file) : file_(file) {}

    LessonText parse(std::string_view markdown) {
        if (!isUtf8(markdown) || markdown.find('\0') != std::string_view::npos)
            fail("it is not UTF-8 text; save it in that encoding");
        std::istringstream lines(normalized(decodeText(markdown)));
        for (std::string line; std::getline(lines, line);) {
            ++lineNumber_;
            take(line);
        }
        lineNumber_ = 0;
        finish();
        return lesson_;
    }

private:
    [[noreturn]] void fail(std::string_view why) const {
        throw BadLesson(lineNumber_ > 0 ? fmt::format("{}:{}: {}", file_, lineNumber_, why)
                                        : fmt::format("{}: {}", file_, why));
    }

    void take(std::string_view line) {
        const std::string_view words = trimmed(line);
        if (!target_)
            return takePreamble(words);
        const bool wasInCode = !fence_.empty();
        if (wasInCode && words.starts_with(fence_) && words.find_first_not_of(fence_[0]) == std::string_view::npos)
            fence_.clear();
        else if (!wasInCode && (words.starts_with("```") || words.starts_with("~~~")))
            fence_ = words.substr(0, words.find_first_not_of(words[0]));
        const bool isCode = wasInCode || !fence_.empty();
        if (!isCode && line.starts_with("## "))
            return enter(trimmed(line.substr(3)));
        if (!isCode && target_ == &lesson_.question && startChoice(words))
            return;
        if (target_ == &lesson_.question && !lesson_.choices.empty())
            return continueChoice(words);
        *target_ += std::string(line) + "\n";
    }

    void takePreamble(std::string_view line) {
        if (line == "---") {
            inSettings_ = !inSettings_;
        } else if (line.empty()) {
            return;
        } else if (inSettings_) {
            takeSetting(line);
        } else if (line.starts_with("# ")) {
            lesson_.title = trimmed(line.substr(2));
            target_ = &lesson_.introduction;
        } else {
            fail("a lesson begins with its title, as in `# Title`");
        }
    }

    void takeSetting(std::string_view line) {
        const std::size_t colon = std::min(line.find(':'), line.size());
        const std::string_view key = trimmed(line.substr(0, colon));
        const std::string_view value = trimmed(line.substr(std::min(colon + 1, line.size())));
        if (sameWord(key, "finds")) {
            std::istringstream names{std::string(value)};
            for (std::string name; std::getline(names, name, ',');)
                lesson_.finds.insert(causeNamed(trimmed(name)));
        } else if (sameWord(key, "teaches")) {
            lesson_.teaches = value;
        } else if (sameWord(key, "memcheck")) {
            lesson_.needsMemcheck = sameWord(value, "yes") || sameWord(value, "true");
            if (!lesson_.needsMemcheck && !sameWord(value, "no") && !sameWord(value, "false"))
                fail("`memcheck` must be yes or no");
        } else {
            fail(fmt::format("`{}` is no setting; there are `teaches`, `finds` and `memcheck`, and `---` ends them",
                             key));
        }
    }

    [[nodiscard]] Cause causeNamed(std::string_view name) const {
        std::vector<std::string_view> known;
        for (const Cause cause : allCauses) {
            if (sameWord(wordsFor(cause).name, name))
                return cause;
            known.push_back(wordsFor(cause).name);
        }
        fail(fmt::format("`{}` is no cause; there are {}", name, fmt::join(known, ", ")));
    }

    void enter(std::string_view heading) {
        for (const Section& section : sections) {
            if (!sameWord(heading, section.heading))
                continue;
            if (!seen_.insert(section.heading).second)
                fail(fmt::format("there is a second `## {}`", section.heading));
            target_ = &(lesson_.*section.text);
            return;
        }
        fail(fmt::format("`{}` is no step; there are Predict, See, Fix, Hint and Remember. Begin headings of your "
                         "own with ###",
                         heading));
    }

    bool startChoice(std::string_view line) {
        if (!line.starts_with("- [") && !line.starts_with("* ["))
            return false;
        const std::string_view box = line.substr(2, 3);
        if (box != "[ ]" && !sameWord(box, "[x]"))
            return false;
        lesson_.choices.push_back({.text = std::string(trimmed(line.substr(5))), .right = box != "[ ]"});
        return true;
    }

    void continueChoice(std::string_view line) {
        LessonText::Choice& choice = lesson_.choices.back();
        const bool quoted = line.starts_with('>');
        std::string& text = quoted || !choice.reply.empty() ? choice.reply : choice.text;
        line = trimmed(line.substr(quoted ? 1 : 0));
        if (!line.empty())
            text += (text.empty() ? "" : " ") + std::string(line);
    }

    void finish() {
        if (lesson_.title.empty())
            fail("it has no title, as in `# Title`");
        if (!fence_.empty())
            fail(fmt::format("a block of code that begins with {} is never closed", fence_));
        lesson_.introduction = trimmed(lesson_.introduction);
        for (const Section& section : sections) {
            std::string& text = lesson_.*section.text;
            text = trimmed(text);
            if (text.empty() && section.required)
                fail(fmt::format("it has no text under `## {}`", section.heading));
        }
        if (lesson_.choices.size() < 2 || std::ranges::none_of(lesson_.choices, &LessonText::Choice::right))
            fail("`## Predict` needs two choices or more, as in `- [ ] wrong` and `- [x] right`, with a right one");
    }

    const std::string& file_;
    LessonText lesson_;
    /// Where lines go. Null before the title.
    std::string* target_ = nullptr;
    std::set<std::string_view> seen_;
    /// What opened the block of code that we are in.
    std::string fence_;
    bool inSettings_ = false;
    int lineNumber_ = 0;
};

} // namespace

LessonText parseLesson(std::string_view markdown, const std::string& file) {
    return Parser(file).parse(markdown);
}

} // namespace sleuth
