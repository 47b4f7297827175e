#include "ui/panels/changes_panel.h"

#include "core/analysis/verdict.h"
#include "ui/heatmap/shade_style.h"
#include "ui/state/inquiry.h"
#include "ui/support/plain_text.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostListed = 200;
/// By fate.
constexpr std::array headings{"Remains", "Only silenced", "New", "Not shown to be cured", "Cured"};

} // namespace

ChangesPanel::ChangesPanel(Inquiry& inquiry) : EntryList("changes"), inquiry_(inquiry) {
    setPlaceholder("Neither case has a finding.");
    connect(&inquiry, &Inquiry::fatesChanged, this, &ChangesPanel::fill);
    connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        const CasePtr found = inquiry_.concluded();
        if (!item || !found)
            return;
        for (const CaptureReport& report : found->captures)
            if (fromUtf8(report.capture.name) == item->data(Qt::UserRole).toString())
                return inquiry_.selection.showCapture(report);
    });
}

void ChangesPanel::fill() {
    const QSignalBlocker quiet(this);
    clear();
    std::vector<FindingFate> fates = inquiry_.fates().value_or(std::vector<FindingFate>());
    std::ranges::stable_sort(fates, {},
                             [](const FindingFate& each) { return std::pair(each.fate, each.in.has_value()); });
    for (const FindingFate& finding : std::span(fates).first(std::min(fates.size(), mostListed))) {
        const std::string title = std::string(headings.at(static_cast<std::size_t>(finding.fate))) + ": " +
                                  (finding.in ? subjectOf(finding) : finding.name) + " (" +
                                  std::string(wordsFor(finding.cause).name) + ")";
        const Shade shade = finding.fate == Fate::Cured      ? Shade::NoFinding
                            : finding.fate == Fate::Silenced ? shadeOf(Cause::Wrong)
                                                             : shadeOf(finding.cause);
        addEntry(fromUtf8(title), finding.why.empty() ? QString() : fromUtf8(asSentence(finding.why)),
                 swatchIcon(shade, palette()))
            ->setData(Qt::UserRole, finding.in ? QString() : fromUtf8(finding.name));
    }
    if (fates.size() > mostListed)
        addEntry(QString("%1 more").arg(fates.size() - mostListed), "The worst are listed first.")
            ->setFlags(Qt::NoItemFlags);
}

} // namespace sleuth
