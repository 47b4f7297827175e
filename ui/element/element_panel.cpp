#include "ui/element/element_panel.h"

#include "core/present/heatmap/expected_layer.h"
#include "core/present/words/short_names.h"
#include "ui/element/bits_view.h"
#include "ui/support/command.h"
#include "ui/support/plain_text.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QTimer>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sleuth {
namespace {

constexpr int scrollBarRoom = 20;

enum Column { RunColumn, MarkColumn, ValueColumn, HexColumn, TextColumn };

QString titleOf(const CaptureReport& report, std::uint64_t element) {
    QStringList causes;
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            if (finding.elements.contains(element))
                causes << fromUtf8(wordsFor(finding.cause).name) + (findings == &report.noted ? " (note)" : "");
    causes.removeDuplicates();
    const Shape& shape = report.capture.value.shape;
    return fromUtf8(shortName(report.capture.name)) + (shape.empty() ? "" : fromUtf8(indexText(shape, element))) +
           " in every run: " + (causes.isEmpty() ? "no finding" : causes.join(", "));
}

QString wordsFor(const OtherReadings& readings) {
    QString words = "Its 8-byte word as text: “" + fromUtf8(readings.text) + "”";
    if (readings.pointer)
        words += "; as a pointer: 0x" + QString::number(*readings.pointer, 16);
    return words + (readings.looksLikeAddress ? ", which looks like an address" : "");
}

/// The run's conditions get what is left. Wide types leave no room for the text, and a narrow panel none for the
/// hex; the bits below the table tell both.
void fitColumns(QTreeWidget& table) {
    table.showColumn(HexColumn);
    table.showColumn(TextColumn);
    for (int column = 0; column < table.columnCount(); ++column)
        table.resizeColumnToContents(column);
    const auto roomLeft = [&] {
        return table.width() - scrollBarRoom - table.header()->length() + table.columnWidth(RunColumn);
    };
    const int least = table.width() / 4;
    for (const int column : {TextColumn, HexColumn})
        table.setColumnHidden(column, roomLeft() < least);
    table.setColumnWidth(RunColumn, std::max(least, roomLeft()));
}

} // namespace

ElementPanel::ElementPanel(Selection& selection)
    : selection_(selection), title_(heading({})), table_(new QTreeWidget), bitsTitle_(plainLabel("bitsTitle")),
      bits_(new BitsView), readings_(plainLabel("readings")) {
    title_->setObjectName("elementTitle");
    table_->setObjectName("element");
    table_->setHeaderLabels({"Run", "", "Value", "Hex", "Text"});
    table_->headerItem()->setToolTip(MarkColumn, "≠ marks a value whose bits differ from the reference run's");
    table_->headerItem()->setToolTip(TextColumn, "The same bytes, read as ASCII");
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setTextElideMode(Qt::ElideMiddle);
    table_->header()->setStretchLastSection(false);
    table_->header()->setMinimumSectionSize(fontMetrics().height());
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    addCommand(*table_, {"copyElement", "Copy this table", "Ctrl+C", "Copy the element's value in every run"}, [this] {
        copyRows();
    })->setShortcutContext(Qt::WidgetShortcut);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{title_, table_, bitsTitle_, bits_, readings_})
        layout->addWidget(widget, widget == table_ ? 1 : 0);

    connect(&selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope >= Selection::Scope::Capture)
            fill({});
        read();
    });
    connect(&selection, &Selection::runAdded, this, &ElementPanel::read);
    connect(table_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item)
            selection_.showRuns(sightings_.at(static_cast<std::size_t>(table_->indexOfTopLevelItem(item))).run,
                                selection_.reference());
    });
    fill({});
}

ElementPanel::ScannedRun ElementPanel::sight(const RunPtr& run, const Capture& capture, std::uint64_t element) {
    const Capture* taken = run->find(capture.name);
    if (!taken || taken->value.shape != capture.value.shape)
        return {.run = run, .value = taken ? "shape " + fromUtf8(shapeText(taken->value.shape)) : "not captured"};
    const ElementReader reader(taken->value);
    const auto bytes = reader.bytesAt(element);
    const bool inPlace = !bytes.empty() && !taken->value.isSparse();
    return {run,
            taken->value.dtype(),
            {bytes.begin(), bytes.end()},
            fromUtf8(reader.textAt(element)),
            inPlace ? wordsFor(otherReadings(taken->value.values, element)) : QString()};
}

void ElementPanel::read() {
    job_.cancel();
    const auto element = selection_.element();
    if (!element)
        return;
    const Definedness* checked = definednessOf(*selection_.shown(), *selection_.report());
    const RunPtr expected = expectedAsRun(*selection_.report());
    // On a worker, because finding an element in a sparse tensor takes a pass over its indices.
    const auto readAll = [this, expected, runs = selection_.runs(), capture = selection_.report()->capture,
                          bits = checked ? std::optional(checked->bits) : std::nullopt,
                          index = *element](const std::stop_token& stop) -> LatestJob::Delivery {
        std::vector<ScannedRun> sightings;
        for (const RunPtr& run : runs)
            if (!stop.stop_requested())
                sightings.push_back(sight(run, capture, index));
        std::vector<std::byte> undefined;
        if (bits) {
            const ElementReader reader(*bits);
            std::ranges::copy(reader.bytesAt(index), std::back_inserter(undefined));
        }
        const QString answer = expected ? "; expected " + sight(expected, capture, index).value : QString();
        return [this, sightings, undefined, index, answer] {
            fill(sightings, undefined);
            title_->setText(titleOf(*selection_.report(), index) + answer);
        };
    };
    job_.start(readAll, [this](const QString& why) {
        fill({});
        readings_->setText(why);
    });
}

void ElementPanel::fill(std::vector<ScannedRun> sightings, const std::vector<std::byte>& undefined) {
    const QSignalBlocker quiet(table_);
    sightings_ = std::move(sightings);
    const auto inRun = [this](const RunPtr& run) {
        const auto found = std::ranges::find(sightings_, run, &ScannedRun::run);
        return found == sightings_.end() ? ScannedRun() : *found;
    };
    const ScannedRun reference = inRun(selection_.reference());
    const ScannedRun shown = inRun(selection_.run());
    while (table_->topLevelItemCount() > static_cast<int>(sightings_.size()))
        delete table_->takeTopLevelItem(table_->topLevelItemCount() - 1);
    for (int row = 0; const ScannedRun& sighting : sightings_) {
        QTreeWidgetItem* item =
            row < table_->topLevelItemCount() ? table_->topLevelItem(row) : new QTreeWidgetItem(table_);
        const bool differs = sighting.bytes != reference.bytes || sighting.value != reference.value;
        const QStringList cells{QString::number(sighting.run->number) + "  " + fromUtf8(conditionsText(*sighting.run)),
                                differs ? "≠" : "", sighting.value, fromUtf8(hexText(sighting.dtype, sighting.bytes)),
                                fromUtf8(bytesAsText(sighting.bytes))};
        for (int column = 0; column < cells.size(); ++column) {
            item->setText(column, cells[column]);
            item->setToolTip(column, plainTip(cells[column == MarkColumn ? RunColumn : column]));
            item->setFont(column, column >= ValueColumn ? codeFont() : font());
        }
        if (sighting.run == shown.run && table_->currentItem() != item) {
            table_->setCurrentItem(item);
            // Later, when the bits below have taken their room.
            QTimer::singleShot(0, table_, [this] { table_->scrollTo(table_->currentIndex()); });
        }
        ++row;
    }
    fitColumns(*table_);

    title_->setText("One element in every run");
    QString bitsTitle;
    if (!shown.bytes.empty())
        bitsTitle = QString("Bits in run %1").arg(shown.run->number);
    if (!shown.bytes.empty() && !reference.bytes.empty() && shown.run != reference.run)
        bitsTitle += QString("; underlined where run %1 differs").arg(reference.run->number);
    if (!shown.bytes.empty() && std::ranges::any_of(undefined, [](std::byte byte) { return byte != std::byte{}; }))
        bitsTitle += "; barred on top where memcheck says undefined";
    bitsTitle_->setText(bitsTitle);
    bits_->setElement({shown.dtype, shown.bytes, reference.bytes, undefined});
    readings_->setText(shown.readings);
}

void ElementPanel::copyRows() const {
    QString text = title_->text() + "\n";
    for (int row = 0; row < table_->topLevelItemCount(); ++row) {
        const QTreeWidgetItem& item = *table_->topLevelItem(row);
        text += item.text(RunColumn) + "\t" + item.text(ValueColumn) + "\t" + item.text(HexColumn) + "\n";
    }
    QGuiApplication::clipboard()->setText(text);
}

} // namespace sleuth
