#include "ui/panels/captures_model.h"

#include "ui/heatmap/shade_style.h"
#include "ui/support/plain_text.h"

#include <QGuiApplication>
#include <QIcon>
#include <QPalette>

#include <algorithm>

namespace sleuth {
namespace {

QString countsText(const Census& census) {
    QStringList counts;
    if (census.nans > 0)
        counts << QString("%1 NaN").arg(census.nans);
    if (census.infinities > 0)
        counts << QString("%1 inf").arg(census.infinities);
    return counts.isEmpty() ? "finite" : counts.join(", ");
}

} // namespace

void CapturesModel::setCase(CasePtr found) {
    beginResetModel();
    found_ = std::move(found);
    chooseRows();
    endResetModel();
}

void CapturesModel::setFilter(const QString& text) {
    filter_ = text;
    setCase(found_);
}

void CapturesModel::chooseRows() {
    rows_.clear();
    if (!found_)
        return;
    for (const CaptureReport& report : found_->captures)
        if (fromUtf8(report.capture.name).contains(filter_, Qt::CaseInsensitive))
            rows_.push_back(&report);
    std::ranges::stable_sort(rows_, std::greater(), [](const CaptureReport* report) { return worstShade(*report); });
}

void CapturesModel::countIn(const RunPtr& run) {
    if (run == countedRun_)
        return;
    countedRun_ = run;
    counts_.clear();
    counting_.cancel();
    announceCounts();
    if (!run)
        return;
    const auto count = [this, run](const std::stop_token& stop) -> LatestJob::Delivery {
        std::unordered_map<std::string, Census> counts;
        for (const Capture& capture : run->captures)
            if (!stop.stop_requested())
                counts[capture.name] = takeCensus(capture.value);
        return [this, counts = std::move(counts)] {
            counts_ = counts;
            announceCounts();
        };
    };
    counting_.start(count, [](const QString&) {}); // The column stays blank, and the heatmap tells why.
}

void CapturesModel::announceCounts() {
    if (!rows_.empty())
        emit dataChanged(index(0, Name), index(rowCount() - 1, NotFinite));
}

const CaptureReport& CapturesModel::reportAt(int row) const {
    return *rows_.at(static_cast<std::size_t>(row));
}

QModelIndex CapturesModel::indexOf(const CaptureReport* report) const {
    return index(static_cast<int>(std::ranges::find(rows_, report) - rows_.begin()), Name);
}

int CapturesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int CapturesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QString CapturesModel::textOf(const CaptureReport& report, int column) const {
    if (column == Name)
        return fromUtf8(report.capture.name);
    if (column == Type)
        return fromUtf8(typeText(report.capture.value));
    if (column == NotFinite) {
        const auto census = counts_.find(report.capture.name);
        return census == counts_.end() ? QString() : countsText(census->second);
    }
    QStringList causes;
    for (const Finding& finding : report.findings)
        causes << fromUtf8(wordsFor(finding.cause).name) + (finding.rounding ? " (rounding)" : "");
    for (const Finding& finding : report.noted)
        causes << fromUtf8(wordsFor(finding.cause).name) + " (note)";
    causes.removeDuplicates();
    return causes.join(", ");
}

QVariant CapturesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const CaptureReport& report = reportAt(index.row());
    if (role == Qt::DisplayRole)
        return textOf(report, index.column());
    if (role == Qt::DecorationRole && index.column() == Name)
        return swatchIcon(worstShade(report), QGuiApplication::palette());
    if (role == Qt::ToolTipRole)
        return plainTip(QStringList{textOf(report, Name),
                                    textOf(report, Type) + ", " + fromUtf8(howCaptured(report.capture)),
                                    textOf(report, NotFinite) + " in the run on show", textOf(report, Causes)}
                            .join('\n')
                            .trimmed());
    return {};
}

} // namespace sleuth
