#include "core/present/exports/markdown.h"

#include "core/model/faults.h"
#include "core/model/options.h"
#include "core/present/exports/escape.h"
#include "core/present/heatmap/metric.h"
#include "core/present/terminal/memcheck_terminal.h"
#include "core/present/terminal/origin_text.h"
#include "core/present/words/bug_report_text.h"
#include "core/present/words/group_text.h"
#include "core/present/words/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sleuth {
namespace {

/// GitHub takes 65,536 characters, of which the form's own headings need some.
constexpr std::size_t mostReportBytes = 64'000;
constexpr std::size_t mostSourceBytes = 30'000;
constexpr std::size_t longestBlock = 5000;
constexpr std::size_t longestSentence = 1000;
constexpr std::size_t mostListed = 6;
constexpr int mostElementsMeasured = 100'000;

/// A sentence on how far apart the finding's elements are in its two runs, after a space; or nothing.
std::string sizeOf(const Finding& finding, const Capture& capture) {
    const Capture* reference = finding.example.reference->find(capture.name);
    const Capture* varied = finding.example.varied->find(capture.name);
    if (finding.elements.empty() || !reference || !varied || reference == varied ||
        reference->value.dtype() != varied->value.dtype() || reference->value.shape != varied->value.shape)
        return "";
    const DType& dtype = reference->value.dtype();
    if (dtype.kind() != DType::Kind::Opaque && dtype.epsilon() == 0)
        return fmt::format(" Besides, {} does not round.", dtype.name());
    const ElementReader left(reference->value);
    const ElementReader right(varied->value);
    double largest = 0;
    std::optional<std::uint64_t> index = finding.elements.first();
    for (int measured = 0; index && measured < mostElementsMeasured;
         ++measured, index = finding.elements.next(*index + 1)) {
        if (left.bytesAt(*index).empty() || right.bytesAt(*index).empty() || dtype.kind() == DType::Kind::Opaque)
            return "";
        const double apart = distance(Metric::Absolute, dtype, left.bytesAt(*index), right.bytesAt(*index));
        if (!std::isfinite(apart))
            return " The values that differ include NaN or inf.";
        largest = std::max(largest, apart);
    }
    return fmt::format(" Values are {} {:.3g} apart; the epsilon of {} is {:.2g}.", index ? "at least" : "up to",
                       largest, dtype.name(), dtype.epsilon());
}

/// What was to be expected, and what is known about rounding.
std::pair<std::string_view, std::string_view> argumentFor(const FindingGroup& group) {
    if (group.rounding)
        return {"Small differences of this kind are normal.",
                "It may well be: the effect repeats exactly, and is within rounding where it first appears."};
    return {wordsFor(group.cause).expectation, wordsFor(group.cause).whyNotRounding};
}

class Writer {
public:
    /// Each part gets its usual room divided by `squeeze`.
    Writer(const Case& found, std::size_t squeeze, std::vector<std::string>& warnings)
        : found_(found), groups_(groupFindings(found)), squeeze_(squeeze), warnings_(warnings) {}

    std::string write(const std::optional<PlainRecipe>& recipe) {
        text_ = "### Describe the bug\n\n";
        if (recipe && !recipe->cutOut.empty()) {
            paragraph(std::string(cutOutIntroduction));
            block(recipe->cutOut, "python");
        }
        paragraph(sentenceOf(found_.reason));
        if (found_.nonFiniteOrigin)
            block(originText(*found_.nonFiniteOrigin, {}));
        if (found_.crash)
            block(crashText(*found_.crash, {}));
        if (!found_.details.empty())
            block(found_.details);
        if (!groups_.empty())
            finding(groups_.front());
        sources();
        if (!found_.files)
            plainRecipe(recipe);
        evidence();
        text_ += "### Versions\n\n";
        std::string facts;
        for (const auto& [name, value] : environmentFacts(found_))
            facts += fmt::format("{}: {}\n", name, value);
        block(facts);
        return text_;
    }

private:
    void paragraph(const std::string& sentence, std::string_view lead = "") {
        text_ += (lead.empty() ? "" : fmt::format("**{}** ", lead)) +
                 markdownSentence(cutText(sentence, longestSentence / squeeze_)) + "\n\n";
    }

    void block(const std::string& content, std::string_view language = "") {
        text_ += markdownBlock(cutText(content, longestBlock / squeeze_), language);
    }

    void list(const char* lead, const std::vector<std::string>& sentences) {
        if (sentences.empty())
            return;
        text_ += fmt::format("**{}**\n\n", lead);
        for (const std::string& sentence : std::span(sentences).first(std::min(sentences.size(), mostListed)))
            text_ += "- " + markdownSentence(cutText(sentence, longestSentence / squeeze_)) + "\n";
        text_ += sentences.size() > mostListed ? fmt::format("- and {} more\n\n", sentences.size() - mostListed) : "\n";
    }

    void finding(const FindingGroup& group) {
        if (const OriginPtr& origin = group.origin) {
            block(originText(*origin, {}));
            if (origin->culprit && origin->culprit->faultIn == FaultIn::Script)
                warnings_.push_back(fmt::format("The fault seems to lie in your own code, at {}, and not in a library.",
                                                describe(origin->culprit->at)));
        }
        paragraph(summaryOf(group), "Observed.");
        auto [expected, rounding] = argumentFor(group);
        std::string answer;
        std::string size;
        if (group.captures.empty()) {
            std::string sides;
            for (const auto& [conditions, text] : exampleOf(*group.ofRuns.front()))
                sides += fmt::format("{}: {}\n", conditions, text);
            if (!sides.empty())
                block(sides);
        } else {
            const auto& [report, first] = group.captures.front();
            const Capture& capture = report->capture;
            block(
                fmt::format("{}: {}\n{}", capture.name, describeCapture(found_, capture), exampleOf(*first, capture)));
            if (capture.expected && !first->elements.empty() && capture.expected->value.shape == capture.value.shape)
                answer = fmt::format(" That element should be {}.",
                                     ElementReader(capture.expected->value).textAt(first->elements.first()));
            size = sizeOf(*first, capture);
        }
        paragraph(std::string(expected) + answer, "Expected.");
        paragraph(std::string(rounding) + size, "Is it rounding?");
    }

    void sources() {
        std::size_t room = mostSourceBytes / squeeze_;
        std::vector<std::string> tooLong;
        for (const KeptFile& file : readableFiles(found_)) {
            const std::string name = file.name.string();
            const std::string shown = markdownBlock(file.text, found_.environment.python.empty() ? "cpp" : "python");
            if (name.size() + shown.size() > room) {
                tooLong.push_back("`" + name + "`");
                warnings_.push_back(fmt::format("{} is too long for a bug form; shorten it, or attach it.", name));
                continue;
            }
            room -= name.size() + shown.size();
            paragraph("`" + name + "`:");
            text_ += shown;
        }
        if (!tooLong.empty())
            paragraph(fmt::format("{} {} too long to paste here.", fmt::join(tooLong, ", "),
                                  tooLong.size() == 1 ? "is" : "are"));
    }

    void plainRecipe(const std::optional<PlainRecipe>& recipe) {
        if (!hasFault(found_) && (found_.crash || !found_.nonFinite.empty()))
            return; // Any plain run shows it.
        if (!hasFault(found_))
            return warnings_.push_back("The case has no fault, so this is no bug report yet.");
        paragraph(introduce(recipe), "To see it.");
        if (!recipe || !recipe->isConfirmed())
            return warnings_.push_back(introduce(recipe));
        if (recipe->driver) {
            paragraph(fmt::format("Beside the script, save `{}`:", recipe->driver->name.string()));
            block(recipe->driver->text, "python");
        }
        if (found_.environment.python.empty())
            paragraph(
                "The program was built with `-O0 -g`. Any `tensorsleuth::probe` in it does nothing here, and may go.");
        block(transcriptOf(*recipe), "sh");
    }

    void evidence() {
        std::vector<std::string> others;
        for (const FindingGroup& group : std::span(groups_).subspan(groups_.empty() ? 0 : 1))
            others.push_back(summaryOf(group));
        list("Other findings", others);
        std::vector<std::string> notes = noteSentences(found_);
        for (const auto& [title, entries] : ledgerLines(found_))
            notes.push_back(fmt::format("{}: {}.", title, entries));
        list("Notes", notes);
        if (const std::string memcheck = memcheckSection(found_, {}); !memcheck.empty())
            block(memcheck.substr(1));
        std::vector<std::string> command = commandOf(found_);
        if (!found_.files && !found_.scenario.isModule && !found_.scenario.isBuiltIn())
            command[1] = std::filesystem::path(command[1]).filename();
        paragraph(subjectWordsFor(found_).foundWith);
        block("tensorsleuth " + shellCommand(command), "sh");
    }

    const Case& found_;
    std::vector<FindingGroup> groups_;
    std::size_t squeeze_;
    std::vector<std::string>& warnings_;
    std::string text_;
};

} // namespace

std::string markdownReport(const Case& found, const std::optional<PlainRecipe>& recipe,
                           std::vector<std::string>& warnings) {
    // Escapes can make a part several times as long, so only the finished text tells.
    for (std::size_t squeeze = 1;; squeeze *= 2) {
        std::vector<std::string> own = warnings;
        std::string text = Writer(found, squeeze, own).write(recipe);
        if (text.size() <= mostReportBytes || squeeze > mostSourceBytes) {
            warnings = std::move(own);
            return text;
        }
    }
}

} // namespace sleuth
