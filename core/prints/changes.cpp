#include "core/prints/changes.h"

#include "core/formats/printed/cursor.h"
#include "core/formats/printed/read.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

/// Keeps one space where two words would otherwise join.
std::string squeezed(std::string_view text) {
    const auto inWord = [](char letter) {
        return printed::isDigit(letter) || printed::isLetter(letter) || letter == '.';
    };
    std::string kept;
    bool afterSpace = false;
    for (const char letter : text) {
        const bool isSpace = printed::isBlank(letter) || letter == '\n';
        if (!isSpace && afterSpace && !kept.empty() && inWord(kept.back()) && inWord(letter))
            kept += ' ';
        if (!isSpace)
            kept += letter;
        afterSpace = isSpace;
    }
    return kept;
}

/// With the comma before it.
void removeKeyword(std::string& text, const std::string& name, const std::string& value) {
    const std::string written = name + "=" + value;
    const std::size_t at = text.rfind(written);
    if (const std::size_t comma = text.rfind(',', at); at != std::string::npos && comma != std::string::npos)
        text.erase(comma, at + written.size() - comma);
}

/// `torch.set_default_dtype` decides which dtype goes unsaid.
bool hadOtherDefaultDType(const PrintedTensor& old) {
    const std::string& dtype = old.value.dtype().name();
    return old.form == PrintForm::Torch &&
           (old.dtypeStated ? dtype == "float32" || dtype == "complex64" : dtype == "float64" || dtype == "complex128");
}

std::vector<std::string> spellings(const PrintedTensor& print, std::string_view text) {
    std::vector<std::string> written;
    for (const auto& [name, part] : print.parts)
        for (const PrintedNumber& number : part.numbers)
            written.push_back(squeezed(number.span.of(text)));
    for (const PrintedNumber& number : print.values.numbers)
        written.push_back(squeezed(number.span.of(text)));
    return written;
}

std::vector<std::string> changesInContent(const std::string& oldText, const std::string& todayText) {
    const PrintedTensor old = readOnePrint(oldText);
    const PrintedTensor today = readOnePrint(todayText);
    std::vector<std::string> kinds;
    if (oldText.starts_with("tensor(") != todayText.starts_with("tensor("))
        kinds.emplace_back("the form is another");
    for (const auto& [name, value] : today.keywords)
        if (const auto before = old.keywords.find(name); before == old.keywords.end())
            kinds.push_back(fmt::format("`{}=` is new", name));
        else if (squeezed(before->second) != squeezed(value))
            kinds.push_back(fmt::format("`{}=` has changed", name));
    for (const auto& [name, value] : old.keywords)
        if (!today.keywords.contains(name))
            kinds.push_back(fmt::format("`{}=` is gone", name));
    if (today.elided())
        kinds.emplace_back("it is elided");
    else if (spellings(old, oldText) != spellings(today, todayText))
        kinds.emplace_back("numbers are written differently");
    return kinds;
}

} // namespace

PrintChanges changesBetween(const PrintedTensor& old, std::string oldText, std::string todayText,
                            bool ignoresWhiteSpace) {
    PrintChanges changes;
    for (const auto& [name, value] : old.keywords) {
        if (name == "grad_fn" || name == "requires_grad" || name == "device" || name == "ctx" || name == "names") {
            removeKeyword(oldText, name, value);
            changes.passedOver.push_back(name + "=");
        } else if (const std::size_t at = oldText.rfind(value); name == "type" && value.starts_with("CUDA")) {
            oldText.replace(at, 4, "CPU");
            changes.passedOver.emplace_back("CUDA");
        }
    }
    if (hadOtherDefaultDType(old)) {
        removeKeyword(old.dtypeStated ? oldText : todayText, "dtype", "torch." + old.value.dtype().name());
        changes.passedOver.emplace_back("dtype=");
    }
    oldText = std::string(printed::trimmed(oldText));
    todayText = std::string(printed::trimmed(todayText));

    if (squeezed(oldText) != squeezed(todayText)) {
        try {
            changes.kinds = changesInContent(oldText, todayText);
        } catch (const UnreadablePrint&) {
            changes.kinds = {"today's print cannot be read"};
        }
        if (changes.kinds.empty())
            changes.kinds = {"the same numbers are laid out differently"};
    } else if (oldText != todayText && !ignoresWhiteSpace && changes.passedOver.empty()) {
        // A keyword that was passed over moves the line breaks after it.
        changes.kinds = {"only white space differs"};
    }
    return changes;
}

} // namespace sleuth
