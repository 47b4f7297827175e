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
    return counts.join(", ");
}

} // namespace

void CapturesModel::setCase(CasePtr found) {
    beginResetModel();
    found_ = std::move(found);
    std::vector<const CaptureReport*> reports;
    for (const CaptureReport& report : found_ ? std::span(found_->captures) : std::span<const CaptureReport>())
        if (fromUtf8(report.capture.name + "\n" + processOf(report.capture)).contains(filter_, Qt::CaseInsensitive))
            reports.push_back(&report);
    tree_ = found_ ? captureTreeOf(*found_, reports) : CaptureTree(1);
    endResetModel();
}

void CapturesModel::setFilter(const QString& text) {
    filter_ = text;
    setCase(found_);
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
    for (const CaptureNode& node : tree_)
        if (!node.children.empty())
            emit dataChanged(indexOfNode(node.children.front()), indexOfNode(node.children.back(), NotFinite));
}

QModelIndex CapturesModel::indexOfNode(std::size_t node, int column) const {
    return node == 0 ? QModelIndex() : createIndex(static_cast<int>(tree_[node].row), column, node);
}

QModelIndex CapturesModel::indexOf(const CaptureReport* report) const {
    const auto node = std::ranges::find(tree_, report, &CaptureNode::report);
    return node == tree_.end() ? QModelIndex() : indexOfNode(static_cast<std::size_t>(node - tree_.begin()));
}

QModelIndex CapturesModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? indexOfNode(nodeAt(parent).children[static_cast<std::size_t>(row)], column)
                                         : QModelIndex();
}

QModelIndex CapturesModel::parent(const QModelIndex& index) const {
    return indexOfNode(nodeAt(index).parent);
}

int CapturesModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > Name ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

int CapturesModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QString CapturesModel::textOf(const CaptureNode& node, int column) const {
    if (column == Name || column == Standing)
        return fromUtf8(column == Name ? node.label : standingOf(node));
    if (!node.report)
        return {};
    if (column == Type)
        return fromUtf8(typeText(node.report->capture.value));
    const auto census = counts_.find(node.report->capture.name);
    return census == counts_.end() ? QString() : countsText(census->second);
}

QString CapturesModel::tipOf(const CaptureNode& node) const {
    QStringList lines{textOf(node, Name)};
    if (node.report) {
        const Capture& capture = node.report->capture;
        const QString counts = textOf(node, NotFinite);
        lines = {fromUtf8(capture.name), textOf(node, Type) + ", " + fromUtf8(howCaptured(capture)),
                 fromUtf8(rowLabelsText(capture)),
                 counts.isEmpty() ? "" : counts + " in " + fromUtf8(runLabel(*countedRun_))};
        lines.removeAll("");
    }
    return plainTip((lines << fromUtf8(explainStanding(node))).join('\n'));
}

QVariant CapturesModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const CaptureNode& node = nodeAt(index);
    if (role == Qt::DisplayRole)
        return textOf(node, index.column());
    if (role == Qt::DecorationRole && index.column() == Name)
        return swatchIcon(node.worst, QGuiApplication::palette());
    if (role == Qt::ToolTipRole)
        return tipOf(node);
    return {};
}

} // namespace sleuth
