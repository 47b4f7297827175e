#include "core/formats/python_literal.h"

#include "core/formats/bad_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace sleuth {
namespace {

class LiteralParser {
public:
    explicit LiteralParser(std::string_view text) : text_(text) {}

    PythonLiteral whole() {
        PythonLiteral parsed = value(0);
        skipSpace();
        require(at_ == text_.size());
        return parsed;
    }

private:
    using Kind = PythonLiteral::Kind;
    static constexpr int deepest = 32;

    void require(bool holds) const {
        if (!holds)
            throw BadFile(fmt::format("its header is damaged at character {}", at_ + 1));
    }

    void skipSpace() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

    bool take(char expected) {
        skipSpace();
        const bool isThere = at_ < text_.size() && text_[at_] == expected;
        at_ += isThere ? 1 : 0;
        return isThere;
    }

    PythonLiteral value(int depth) {
        require(depth < deepest);
        if (take('{'))
            return container(Kind::Dictionary, '}', depth);
        if (take('('))
            return container(Kind::Sequence, ')', depth);
        if (take('['))
            return container(Kind::Sequence, ']', depth);
        for (const std::string_view word : {"True", "False"}) {
            if (text_.substr(at_).starts_with(word)) {
                at_ += word.size();
                return {Kind::Word, word};
            }
        }
        take('u'); // Python 2 marks its Unicode strings, and its long integers.
        for (const char quote : {'\'', '"'})
            if (take(quote))
                return textUpTo(quote);
        PythonLiteral number{Kind::Count};
        const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), number.count);
        require(error == std::errc());
        at_ = static_cast<std::size_t>(end - text_.data());
        take('L');
        return number;
    }

    PythonLiteral textUpTo(char quote) {
        const std::size_t begin = at_;
        while (at_ < text_.size() && text_[at_] != quote)
            at_ += text_[at_] == '\\' ? 2 : 1;
        require(at_ < text_.size());
        return {Kind::Text, text_.substr(begin, at_++ - begin)};
    }

    PythonLiteral container(Kind kind, char closer, int depth) {
        PythonLiteral parsed{kind};
        while (!take(closer)) {
            parsed.items.push_back(value(depth + 1));
            if (kind == Kind::Dictionary) {
                require(take(':'));
                parsed.items.push_back(value(depth + 1));
            }
            if (!take(',')) {
                require(take(closer));
                break;
            }
        }
        return parsed;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace

const PythonLiteral& PythonLiteral::at(std::string_view key) const {
    for (std::size_t index = 0; kind == Kind::Dictionary && index < items.size(); index += 2)
        if (items[index].text == key)
            return items[index + 1];
    throw BadFile("its header lacks " + quotedWord(key));
}

PythonLiteral parsePythonLiteral(std::string_view text) {
    return LiteralParser(text).whole();
}

} // namespace sleuth
