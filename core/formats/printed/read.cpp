#include "core/formats/printed/read.h"

#include "core/formats/printed/assemble.h"
#include "core/formats/printed/brackets.h"
#include "core/formats/printed/label.h"
#include "core/formats/printed/libtorch.h"
#include "core/formats/printed/number.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

using namespace printed;

class Scanner {
public:
    explicit Scanner(std::string_view text) : cursor_{text, 0, {}, &numbersRead_} {}

    std::vector<PrintedTensor> scan() {
        while (!cursor_.atEnd()) {
            if (previous() == '\n')
                beginLine();
            if (std::optional<PrintedTensor> print = takePrint())
                add(std::move(*print));
            else if (cursor_.takeWord().empty() && !cursor_.atEnd())
                ++cursor_.at;
        }
        checkPassedText(cursor_.text.size());
        return std::move(prints_);
    }

private:
    [[nodiscard]] char previous() const { return cursor_.at == 0 ? '\n' : cursor_.text[cursor_.at - 1]; }

    void beginLine() {
        lineBegin_ = cursor_.at;
        const std::size_t end = std::min(cursor_.text.find('\n', cursor_.at), cursor_.text.size());
        const std::string_view line = TextSpan{cursor_.at, end}.of(cursor_.text);
        cursor_.margin = marginOf(line);
        if (isTypedInput(line))
            cursor_.at = end;
    }

    std::optional<PrintedTensor> takePrint() {
        // After a dot it is code, as in `torch.tensor([1])`.
        if (isLetter(cursor_.peek()) && previous() != '.') {
            std::optional<PrintedTensor> print = takeCall(cursor_);
            if (print && print->form == PrintForm::Torch)
                takeLibtorchFooter(cursor_, *print);
            return print;
        }
        if (cursor_.peek() != '[')
            return std::nullopt;
        if (std::optional<PrintedTensor> print = takeLibtorchPrint(cursor_, floor_))
            return print;
        // Not an index or an argument, as in `x[0]` and `Size([3])`.
        if (std::string_view(" \t\n:=").find(previous()) == std::string_view::npos)
            return std::nullopt;
        const std::string_view lead = trimmed(TextSpan{lineBegin_, cursor_.at}.of(cursor_.text));
        return takeBareList(cursor_, lead == cursor_.margin || lead.ends_with(':') || lead.ends_with('='));
    }

    /// What is left of a print whose beginning or end was not copied.
    void checkPassedText(std::size_t end) const {
        const std::string_view passed = TextSpan{floor_, end}.of(cursor_.text);
        for (const auto& [remnant, cause] :
             {std::pair(",.,.) =", "this slice lacks the last line of its print, such as `[ CPUFloatType{2,3,4} ]`"),
              {"<NDArray ", "MXNet's footer has no numbers above it"}})
            if (const std::size_t found = passed.find(remnant); found != std::string_view::npos)
                Cursor{cursor_.text, floor_ + found}.fail(cause);
    }

    void add(PrintedTensor print) {
        if (prints_.size() == mostPrintedTensors)
            cursor_.fail(fmt::format("the text has more than the limit of {} prints", mostPrintedTensors));
        checkPassedText(print.span.begin);
        print.label = labelAtEndOf(TextSpan{floor_, print.span.begin}.of(cursor_.text));
        const std::size_t counted = prints_.empty() ? 0 : prints_.back().span.begin;
        const std::string_view passed = TextSpan{counted, print.span.begin}.of(cursor_.text);
        print.line = (prints_.empty() ? 1 : prints_.back().line) + static_cast<int>(std::ranges::count(passed, '\n'));
        floor_ = print.span.end;
        prints_.push_back(std::move(print));
    }

    std::size_t numbersRead_ = 0;
    Cursor cursor_;
    std::size_t lineBegin_ = 0;
    /// Where the last print ended.
    std::size_t floor_ = 0;
    std::vector<PrintedTensor> prints_;
};

} // namespace

UnreadablePrint::UnreadablePrint(int line, const std::string& cause)
    : runtime_error(fmt::format("line {}: {}", line, cause)), line(line) {}

std::vector<PrintedTensor> readPrints(std::string_view pasted) {
    if (pasted.size() > mostPrintedBytes)
        throw UnreadablePrint(1, fmt::format("the text is longer than the limit of {} MiB", mostPrintedBytes >> 20));
    return Scanner(cleanPastedText(pasted)).scan();
}

PrintedTensor readOnePrint(std::string_view text) {
    Cursor cursor{text};
    cursor.skipSpace();
    if (const std::optional<PrintedNumber> number = takeNumber(cursor);
        number && (cursor.skipSpace(), cursor.atEnd())) {
        PrintedTensor print{.line = 1, .span = number->span, .form = PrintForm::NumPy, .values = {{*number}}};
        assemble(print, cursor, std::nullopt, std::nullopt);
        return print;
    }
    std::vector<PrintedTensor> prints = readPrints(text);
    if (prints.size() != 1)
        throw UnreadablePrint(prints.empty() ? 1 : prints[1].line,
                              prints.empty() ? "it has no form that can be read" : "a second print begins");
    return std::move(prints.front());
}

} // namespace sleuth
