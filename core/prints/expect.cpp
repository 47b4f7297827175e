#include "core/prints/expect.h"

#include "core/formats/printed/encode.h"
#include "core/formats/printed/label.h"
#include "core/formats/printed/number.h"
#include "core/prints/sparse_check.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace sleuth {
namespace {

using namespace printed;

std::string withoutMargin(std::string_view text, TextSpan span) {
    const std::string_view lead =
        text.substr(0, span.begin).substr(span.begin - std::min<std::size_t>(span.begin, 300));
    const std::string_view margin = marginOf(lead.substr(lead.rfind('\n') + 1));
    std::string_view rest = span.of(text);
    std::string kept;
    for (std::size_t end = 0; !margin.empty() && (end = rest.find('\n')) != std::string_view::npos;) {
        kept += rest.substr(0, end + 1);
        rest.remove_prefix(end + 1);
        if (beginsWithMargin(rest, margin))
            rest.remove_prefix(margin.size() + (rest.substr(margin.size()).starts_with(' ') ? 1 : 0));
    }
    return kept.append(rest);
}

/// Whether `other` could be another printer's rounding of the tensor that `fuller` shows.
bool showsSameTensor(const PrintedTensor& fuller, const PrintedTensor& other) {
    if (fuller.form == other.form || fuller.elided() || other.elided() || fuller.imaginaryDropped ||
        fuller.value.isSparse() || other.value.isSparse() || fuller.value.shape != other.value.shape ||
        fuller.values.numbers.empty() || fuller.value.dtype().kind() != other.value.dtype().kind() ||
        (fuller.dtypeStated && other.dtypeStated && fuller.value.dtype() != other.value.dtype()))
        return false;
    return std::ranges::equal(fuller.values.numbers, other.values.numbers, [&](const auto& full, const auto& less) {
        return couldBePrintedAs(full.real.value, less.real) &&
               (other.imaginaryDropped || couldBePrintedAs(full.imaginary.value, less.imaginary));
    });
}

void findTwins(std::vector<OldPrint>& prints, std::string_view text) {
    for (std::size_t first = 0; first + 1 < prints.size(); ++first)
        for (const auto& [fuller, other] : {std::pair(first, first + 1), {first + 1, first}})
            if (showsSameTensor(prints[fuller].read, prints[other].read)) {
                prints[other].fullerTwin = fuller;
                prints[other].losses = lossesOf(prints[other].read, text, prints[fuller].read.value);
                ++first;
                break;
            }
}

std::string obstacleToRebuilding(const OldPrint& old) {
    if (old.read.elided())
        return "the ellipsis hides some of its numbers";
    if (old.read.form == PrintForm::MxNet)
        return "it is MXNet's, and there is no such printer here";
    const auto type = old.read.keywords.find("type");
    if (old.read.keywords.contains("quantization_scheme") ||
        (type != old.read.keywords.end() && type->second.starts_with("Quantized")))
        return "it is quantized, and does not show the stored integers";
    return "";
}

Printer printerOf(const OldPrint& old) {
    switch (old.read.form) {
    case PrintForm::Torch:
        return Printer::Eager;
    case PrintForm::Libtorch:
        return old.text.starts_with("tensor(") ? Printer::TorchScript : Printer::Cpp;
    case PrintForm::NumPyRepr:
        return Printer::NumPyRepr;
    case PrintForm::Exact:
        return Printer::Exact;
    case PrintForm::NumPy:
    case PrintForm::MxNet:
        break;
    }
    return Printer::NumPy;
}

/// torch prints `1.0000` only if some value is not whole, and `1.` otherwise. So where rounding has made all values
/// whole, one is moved to a neighbour that has the same digits.
TensorValue rebuilt(const PrintedTensor& print) {
    TensorValue value = print.value;
    const std::vector<PrintedNumber>& numbers = print.values.numbers;
    const auto isWhole = [](const PrintedNumber& number) {
        return !(number.real.value > std::floor(number.real.value));
    };
    if ((print.form != PrintForm::Torch && print.form != PrintForm::Libtorch) ||
        value.dtype().kind() != DType::Kind::Float || !std::ranges::all_of(numbers, isWhole))
        return value;
    const Bytes read = value.values.bytes.read();
    const std::size_t width = value.dtype().bytes();
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const Decimal& written = numbers[index].real;
        const std::uint64_t neighbour = bitsOf(read.view.subspan(index * width, width)) + 1;
        if (written.lastPlace < 0 && written.value != 0 &&
            couldBePrintedAs(valueOfBits(value.dtype(), neighbour), written)) {
            std::vector<std::byte> bytes(read.view.begin(), read.view.end());
            std::memcpy(&bytes[index * width], &neighbour, width);
            value.values.bytes = Blob(std::move(bytes));
            break;
        }
    }
    return value;
}

} // namespace

bool OldPrint::changed() const {
    return std::ranges::any_of(today, [](const TodaysPrint& now) { return !now.changes.kinds.empty(); });
}

bool OldPrint::compared() const {
    return !today.empty() && std::ranges::all_of(today, [](const TodaysPrint& now) {
        return now.print.error.empty() || !now.changes.kinds.empty();
    });
}

std::vector<OldPrint> printAgain(std::string_view pasted, const PrintPlan& plan, bool ignoresWhiteSpace,
                                 const std::stop_token& stop) {
    std::vector<PrintedTensor> found = readPrints(pasted);
    const std::string text = cleanPastedText(pasted);
    std::vector<OldPrint> prints;
    for (PrintedTensor& read : found) {
        OldPrint& old = prints.emplace_back(OldPrint{.read = std::move(read)});
        old.text = withoutMargin(text, old.read.span);
        old.brokenInvariant = old.read.value.isSparse() ? brokenInvariant(old.read) : "";
        old.notRebuilt = obstacleToRebuilding(old);
    }
    findTwins(prints, text);

    std::vector<TensorValue> values(prints.size());
    std::vector<PrintJob> jobs;
    for (std::size_t place = 0; place < prints.size(); ++place) {
        const OldPrint& old = prints[place];
        const PrintedTensor& fullest = prints[old.fullerTwin.value_or(place)].read;
        values[place] = rebuilt(fullest.value.dtype() == old.read.value.dtype() ? fullest : old.read);
        if (old.notRebuilt.empty())
            jobs.push_back({&values[place], printerOf(old)});
    }
    for (const auto& host : plan.hosts) {
        std::vector<KeptPrint> results = host->print(jobs, plan.options, plan.limits, stop);
        for (std::size_t job = 0; job < jobs.size(); ++job) {
            OldPrint& old = prints[static_cast<std::size_t>(jobs[job].value - values.data())];
            TodaysPrint& now = old.today.emplace_back(TodaysPrint{std::move(results[job])});
            if (now.print.error.empty())
                now.changes = changesBetween(old.read, old.text, now.print.text, ignoresWhiteSpace);
            else if (now.print.printerFailed)
                now.changes.kinds = {"the printer fails"};
        }
    }
    return prints;
}

} // namespace sleuth
