#include "ui/element/element_panel.h"

#include "core/present/heatmap/expected_layer.h"
#include "core/present/words/short_names.h"
#include "ui/element/bits_view.h"
#include "ui/element/copy_value.h"
#include "ui/support/command.h"
#include "ui/support/icon_button.h"
#include "ui/support/icons.h"
#include "ui/support/plain_text.h"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QScrollArea>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace sleuth {
namespace {

enum Column { MarkColumn, ValueColumn, RunsColumn };

constexpr int isOfOneRun = Qt::UserRole;

/// What does not fit keeps its telling part: a number its exponent, and one run the end of its conditions.
class ElementDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (index.column() == ValueColumn)
            option->textElideMode = Qt::ElideMiddle;
        else if (index.data(isOfOneRun).toBool())
            option->textElideMode = Qt::ElideLeft;
    }
};

QString titleOf(const CaptureReport& report, const Run& run, std::uint64_t element) {
    QStringList causes;
    for (const auto* findings : {&report.findings, &report.noted})
        for (const Finding& finding : *findings)
            if (finding.elements.contains(element))
                causes << fromUtf8(wordsFor(finding.cause).name) + (findings == &report.noted ? " (note)" : "");
    causes.removeDuplicates();
    const Capture& capture = withLabelsOf(run, report.capture);
    const std::string index = capture.value.shape.empty() ? "" : elementText(capture, element);
    const std::string process = processOf(capture);
    return fromUtf8(shortName(capture.name) + (rowLabelOf(capture, element) ? ", " : "") + index +
                    (process.empty() ? "" : " of " + process)) +
           " in every run: " + (causes.isEmpty() ? "no finding" : causes.join(", "));
}

bool hasBitsOtherThan(std::span<const std::byte> bytes, std::byte pattern) {
    return std::ranges::any_of(bytes, [&](std::byte byte) { return byte != pattern; });
}

} // namespace

ElementPanel::ElementPanel(Selection& selection)
    : selection_(selection), title_(heading({})), place_(plainLabel("elementPlace")),
      unfold_(makeButton({"unfoldBits", "chevron_right", "Bits",
                          "How the number is stored: sign, exponent, mantissa and hex. Its bytes are also read as text "
                          "and as a pointer, which garbage often turns out to be."})),
      table_(new QTreeWidget), details_(new QScrollArea), bitsTitle_(plainLabel("bitsTitle")), bits_(new BitsView),
      readings_(plainLabel("readings")) {
    title_->setObjectName("elementTitle");
    place_->setToolTip("F3 goes to the next cell with a finding, and Shift+F3 to the one before");
    unfold_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    table_->setObjectName("element");
    table_->setColumnCount(RunsColumn + 1);
    table_->setHeaderHidden(true);
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->header()->setMinimumSectionSize(1);
    table_->header()->setStretchLastSection(false);
    table_->header()->setSectionResizeMode(RunsColumn, QHeaderView::Stretch);
    table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->setItemDelegate(new ElementDelegate(table_));
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    table_->addAction(addCopyValue(*this, selection));
    addCommand(*table_, {"copyElement", "Copy this table", "", "Copy the element's value in every run"},
               [this] { copyRows(); });
    layOut();

    connect(&selection, &Selection::changed, this, [this](Selection::Scope scope) {
        if (scope >= Selection::Scope::Capture)
            fill({});
        read();
    });
    connect(&selection, &Selection::runAdded, this, &ElementPanel::read);
    connect(unfold_, &QToolButton::clicked, this, [this] { unfoldBits(wantsBits_.emplace(details_->isHidden())); });
    connect(table_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item)
            selection_.showRuns(
                runToShow(reading_.rows.at(static_cast<std::size_t>(table_->indexOfTopLevelItem(item))).runs,
                          selection_.run(), selection_.reference()),
                selection_.reference());
    });
    fill({});
}

void ElementPanel::layOut() {
    auto* copy = new QToolButton;
    copy->setObjectName("copyValueButton");
    copy->setDefaultAction(actions().first());
    copy->setAutoRaise(true);
    auto* controls = new QHBoxLayout;
    controls->setSpacing(0);
    controls->addWidget(place_, 1);
    controls->addWidget(copy);
    controls->addWidget(unfold_);

    auto* sheet = new QWidget;
    auto* details = new QVBoxLayout(sheet);
    details->setContentsMargins(0, 0, 0, 0);
    details->setSpacing(2);
    for (QWidget* widget : std::initializer_list<QWidget*>{bitsTitle_, bits_, readings_})
        details->addWidget(widget);
    details->addStretch();
    details_->setWidget(sheet);
    details_->setWidgetResizable(true);
    details_->setFrameShape(QFrame::NoFrame);
    for (const auto& [scrolling, lines] : {std::pair<QWidget*, int>(table_, 3), {details_, 7}}) {
        scrolling->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
        scrolling->setMinimumHeight(lines * fontMetrics().height());
    }

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(title_);
    layout->addWidget(table_, 2);
    layout->addLayout(controls);
    layout->addWidget(details_, 3);
}

void ElementPanel::read() {
    job_.cancel();
    const auto element = selection_.element();
    if (!element)
        return;
    const auto readAll = [this, found = selection_.shown(), report = selection_.report(), runs = selection_.runs(),
                          shown = selection_.run(), reference = selection_.reference(),
                          index = *element](const std::stop_token& stop) -> LatestJob::Delivery {
        const Capture& capture = report->capture;
        Reading reading{titleOf(*report, *shown, index),
                        fromUtf8(placeAmongSuspects(suspectElements(*found, *report), index)),
                        readElement(*shown, capture, index), readElement(*reference, capture, index)};
        reading.rows = readElementRows(runs, capture, index, reading.reference, stop);
        reading.bytesInWords = describeBytes(*shown, capture, index);
        if (const RunPtr expected = expectedAsRun(*report))
            reading.title += "; expected " + readElement(*expected, capture, index).value;
        if (const Definedness* checked = definednessOf(*found, *report)) {
            const ElementReader reader(checked->bits);
            std::ranges::copy(reader.bytesAt(index), std::back_inserter(reading.undefined));
        }
        return [this, reading] { fill(reading); };
    };
    job_.start(readAll, [this](const QString& why) { fill({.place = why}); });
}

void ElementPanel::fill(Reading reading) {
    const QSignalBlocker quiet(table_);
    reading_ = std::move(reading);
    title_->setText(reading_.title);
    place_->setText(reading_.place);
    actions().first()->setEnabled(!reading_.rows.empty());
    while (table_->topLevelItemCount() > static_cast<int>(reading_.rows.size()))
        delete table_->takeTopLevelItem(table_->topLevelItemCount() - 1);
    for (int number = 0; const ElementRow& row : reading_.rows) {
        QTreeWidgetItem* item =
            number < table_->topLevelItemCount() ? table_->topLevelItem(number) : new QTreeWidgetItem(table_);
        item->setText(MarkColumn, row.differs ? "≠" : "");
        item->setToolTip(MarkColumn, row.differs ? "Its bits differ from those in the reference run" : "");
        item->setText(ValueColumn, row.value);
        item->setFont(ValueColumn, codeFont());
        item->setText(RunsColumn, fromUtf8(describeRuns(row.runs)));
        item->setData(RunsColumn, isOfOneRun, row.runs.size() == 1);
        for (const int column : {ValueColumn, RunsColumn})
            item->setToolTip(column, plainTip(row.value + "\n" + fromUtf8(explainRuns(row.runs))));
        if (std::ranges::count(row.runs, selection_.run()) > 0)
            table_->setCurrentItem(item);
        ++number;
    }
    fitColumns();
    fillBits();
}

void ElementPanel::fitColumns() {
    for (const int column : {MarkColumn, ValueColumn})
        table_->resizeColumnToContents(column);
    table_->setColumnWidth(ValueColumn, std::min(table_->columnWidth(ValueColumn), width() * 2 / 5));
}

void ElementPanel::resizeEvent(QResizeEvent* /*event*/) {
    fitColumns();
}

void ElementPanel::fillBits() {
    const ElementValue& reference = reading_.reference;
    const ElementValue& shown = reading_.shown;
    const bool isUndefined = hasBitsOtherThan(reading_.undefined, std::byte{});
    QString title;
    if (!shown.bytes.empty()) {
        title = QString("Bits in run %1").arg(selection_.run()->number);
        if (!reference.bytes.empty() && reference != shown)
            title += QString("; underlined where run %1 differs").arg(selection_.reference()->number);
        if (isUndefined)
            title += "; barred on top where memcheck says undefined";
    }
    bitsTitle_->setText(title);
    bits_->setElement({shown.dtype, shown.bytes, reference.bytes, reading_.undefined});
    readings_->setText(reading_.bytesInWords);
    // Nothing else can show that only some of an element's bits are garbage.
    unfoldBits(wantsBits_.value_or(isUndefined && hasBitsOtherThan(reading_.undefined, std::byte{0xFF})));
}

void ElementPanel::unfoldBits(bool unfolded) {
    details_->setVisible(unfolded);
    unfold_->setIcon(icon(unfolded ? "expand_more" : "chevron_right"));
}

void ElementPanel::copyRows() const {
    QString text = title_->text() + "\n";
    for (const ElementRow& row : reading_.rows)
        text += fromUtf8(describeRuns(row.runs)) + "\t" + row.value + "\n";
    QGuiApplication::clipboard()->setText(text);
}

} // namespace sleuth
