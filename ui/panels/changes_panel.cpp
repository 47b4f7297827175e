#include "ui/panels/changes_panel.h"

#include "ui/heatmap/shade_style.h"
#include "ui/state/current_case.h"
#include "ui/support/plain_text.h"

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostListed = 200;
/// By status.
constexpr std::array headings{"Remains", "Only silenced", "New", "Not shown to be cured", "Cured"};

} // namespace

ChangesPanel::ChangesPanel(CurrentCase& current) : EntryList("changes"), current_(current) {
    setPlaceholder("Neither case has a finding.");
    connect(&current, &CurrentCase::fatesChanged, this, &ChangesPanel::fill);
    connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        const CasePtr found = current_.concluded();
        if (!item || !found)
            return;
        for (const CaptureReport& report : found->captures)
            if (fromUtf8(report.capture.name) == item->data(Qt::UserRole).toString())
                return current_.selection.showCapture(report);
    });
}

void ChangesPanel::fill() {
    const QSignalBlocker quiet(this);
    clear();
    std::vector<TrackedFinding> tracked = current_.tracked().value_or(std::vector<TrackedFinding>());
    std::ranges::stable_sort(tracked, {},
                             [](const TrackedFinding& each) { return std::pair(each.status, each.in.has_value()); });
    for (const TrackedFinding& finding : std::span(tracked).first(std::min(tracked.size(), mostListed))) {
        const std::string title = std::string(headings.at(static_cast<std::size_t>(finding.status))) + ": " +
                                  (finding.in ? subjectOf(finding) : finding.name) + " (" +
                                  std::string(wordsFor(finding.cause).name) + ")";
        const Shade shade = finding.status == FixStatus::Cured      ? Shade::NoFinding
                            : finding.status == FixStatus::Silenced ? shadeOf(Cause::Wrong)
                                                                    : shadeOf(finding.cause);
        addEntry(fromUtf8(title), finding.why.empty() ? QString() : fromUtf8(asSentence(finding.why)),
                 swatchIcon(shade, palette()))
            ->setData(Qt::UserRole, finding.in ? QString() : fromUtf8(finding.name));
    }
    if (tracked.size() > mostListed)
        addEntry(QString("%1 more").arg(tracked.size() - mostListed), "The worst are listed first.")
            ->setFlags(Qt::NoItemFlags);
}

} // namespace sleuth
