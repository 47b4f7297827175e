#include "ui/panels/output_panel.h"

#include "ui/panels/linked_output.h"
#include "ui/state/selection.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QVBoxLayout>

namespace sleuth {
namespace {

/// A run may print megabytes, which the editor would take seconds to lay out.
constexpr std::size_t bytesAtEachEnd = 32 << 10;

QStringList linesOf(std::string_view text) {
    QString shown = fromUtf8(text.substr(0, 2 * bytesAtEachEnd));
    if (text.size() > 2 * bytesAtEachEnd)
        shown = fromUtf8(text.substr(0, bytesAtEachEnd)) + "\n[… the middle is left out …]\n" +
                fromUtf8(text.substr(text.size() - bytesAtEachEnd));
    if (shown.endsWith('\n'))
        shown.chop(1);
    return text.empty() ? QStringList() : shown.split('\n');
}

QStringList marked(const std::string& text, const std::string& reference) {
    const QStringList referenceLines = linesOf(reference);
    QStringList lines = linesOf(text);
    for (qsizetype number = 0; number < lines.size(); ++number)
        lines[number].prepend(number < referenceLines.size() && lines[number] == referenceLines[number] ? "  " : "≠ ");
    return lines;
}

QStringList indented(const std::vector<std::string>& items) {
    QStringList lines;
    for (const std::string& item : items)
        lines << "  " + fromUtf8(item);
    return lines;
}

/// How the finding's test ended in each of the two runs. Nothing if it is not about a test.
QStringList testIn(const RunFinding* finding, const Run& run, const Run& reference) {
    if (!finding || finding->test.empty())
        return {};
    std::vector<std::string> lines{finding->test};
    for (const Run* each : {&run, &reference}) {
        const auto test = each->tests.find(finding->test);
        const TestResult result = test == each->tests.end() ? TestResult{"not reached"} : test->second;
        lines.push_back("in " + runLabel(*each) + ": " + result.outcome +
                        (result.at.known() ? " at " + describe(result.at) : "") +
                        (result.message.empty() ? "" : ": " + result.message.substr(0, bytesAtEachEnd)));
    }
    return indented(lines);
}

} // namespace

OutputPanel::OutputPanel(Selection& selection)
    : selection_(selection), summary_(plainLabel("outputSummary")), text_(new LinkedOutput) {
    text_->setObjectName("output");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(summary_);
    layout->addWidget(text_, 1);
    connect(&selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope >= Selection::Scope::Runs && isVisible())
            fill();
    });
}

void OutputPanel::showEvent(QShowEvent* /*event*/) {
    fill();
}

void OutputPanel::fill() {
    const auto files = selection_.found() ? userFilesOf(*selection_.found()) : std::vector<std::string>();
    if (!selection_.run()) {
        // A compiler's errors, for one.
        const QStringList details = linesOf(selection_.found() ? selection_.found()->details : "");
        summary_->setText(details.isEmpty() ? "No run has finished." : "Why it could not be run:");
        text_->setOutput(details.join('\n'), files);
        return;
    }
    const Run& run = *selection_.run();
    const Run& reference = *selection_.reference();
    QString summary = "Printed by " + fromUtf8(runLabel(run)) + ".";
    if (&run != &reference)
        summary += QString(" ≠ marks lines that differ in run %1.").arg(reference.number);
    summary_->setText(summary);

    QStringList lines;
    for (const auto& [title, part] : {std::pair("Test", testIn(selection_.runFinding(), run, reference)),
                                      {"Outcome", indented({describe(run.outcome)})},
                                      {"Standard output", marked(run.standardOutput, reference.standardOutput)},
                                      {"Standard error", marked(run.standardError, reference.standardError)},
                                      {"Warnings", indented(run.warnings)},
                                      {"Files written, and discarded", indented(run.writtenFiles)},
                                      {"Their contents", marked(run.writtenText, reference.writtenText)}})
        if (!part.isEmpty())
            lines << QString(title) + ":" << part << "";
    text_->setOutput(lines.join('\n'), files);
}

} // namespace sleuth
