#include "ui/prints/sheet_view.h"

#include "core/present/heatmap/heatmap.h"
#include "ui/prints/key_row.h"
#include "ui/prints/loss_style.h"
#include "ui/prints/pattern_view.h"
#include "ui/prints/print_text.h"
#include "ui/support/plain_text.h"

#include <QGridLayout>
#include <QLabel>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QScrollBar>

#include <algorithm>
#include <set>

namespace sleuth {
namespace {

constexpr int fewestLinesInPane = 3;
constexpr int paneMargins = 36;
constexpr int narrowestPane = 300;

QString captionOf(const PrintSheet& sheet) {
    const TensorValue& value = sheet.value;
    std::string caption = sheet.subject.report->capture.name + ": " + value.dtype().name() + " " +
                          shapeText(value.shape) + (value.isSparse() ? " " + value.layout : "") + ", in " +
                          runLabel(*sheet.subject.run) +
                          (sheet.kept ? ". These prints were saved with the case." : ".");
    if (value.isSparse())
        caption +=
            sheet.brokenInvariant.empty() ? "\nIts invariants hold." : "\n⚠ Malformed: " + sheet.brokenInvariant + ".";
    return fromUtf8(caption);
}

} // namespace

SheetView::SheetView()
    : caption_(plainLabel("printsCaption")), pickedValue_(plainLabel("printsPicked")),
      failures_(plainLabel("printsFailures")), pattern_(new PatternView), grid_(new QGridLayout),
      key_(new KeyRow("printsKey")) {
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    for (QLabel* label : {caption_, pickedValue_, failures_})
        words->addWidget(label);
    auto* top = new QHBoxLayout;
    top->addLayout(words, 1);
    top->addWidget(pattern_);

    auto* panes = new QWidget;
    panes->setLayout(grid_);
    grid_->setContentsMargins(0, 0, 0, 0);
    grid_->setHorizontalSpacing(14);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(panes);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addLayout(top);
    layout->addWidget(scroller, 1);
    layout->addWidget(key_);
}

void SheetView::showSheet(const std::shared_ptr<const PrintSheet>& sheet, std::optional<SparsePattern> pattern) {
    for (const Pane& pane : std::exchange(panes_, {}))
        delete pane.frame;
    sheet_ = sheet;
    caption_->setText(captionOf(*sheet));
    pattern_->setPattern(std::move(pattern));
    QStringList failures;
    for (const JudgedPrint& column : sheet->columns)
        if (column.print.error.empty())
            addPane(column);
        else
            failures << fromUtf8("✕ " + headingOf(column.print) + ": " + column.print.error);
    failures_->setText(failures.join('\n'));
    failures_->setVisible(!failures.isEmpty());
    showKey();
    arrangePanes();
}

void SheetView::addPane(const JudgedPrint& column) {
    const Pane& pane = panes_.emplace_back(Pane{new QWidget, new PrintText(sheet_, column), new QLabel});
    const QString printer = fromUtf8(column.print.printer);
    pane.pickedLoss->setObjectName("picked " + printer);
    pane.pickedLoss->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    pane.pickedLoss->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    pane.text->setMinimumHeight(pane.text->fontMetrics().height() * (fewestLinesInPane + 1));
    pane.text->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    QLabel* summary = plainLabel("losses " + printer);
    std::string words = column.losses.summary();
    for (const std::string& warning : column.warnings)
        words += "\n⚠ " + warning;
    summary->setText(fromUtf8(words));

    QLabel* title = heading(fromUtf8(headingOf(column.print)));
    title->setWordWrap(false);
    title->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    auto* layout = new QGridLayout(pane.frame);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setVerticalSpacing(2);
    layout->addWidget(title, 0, 0);
    layout->addWidget(pane.pickedLoss, 0, 1);
    layout->addWidget(pane.text, 1, 0, 1, 2);
    layout->addWidget(summary, 2, 0, 1, 2);
    layout->setColumnStretch(1, 1);
    layout->setRowStretch(1, 1);
    connect(pane.text, &PrintText::picked, this, &SheetView::picked);
    link(*pane.text);
}

void SheetView::link(PrintText& text) {
    const auto lead = [this, &text](const std::function<void(PrintText&)>& follow) {
        if (following_)
            return;
        const QScopedValueRollback<bool> guard(following_, true);
        for (const Pane& pane : panes_)
            if (pane.text != &text)
                follow(*pane.text);
    };
    connect(text.verticalScrollBar(), &QScrollBar::valueChanged, &text,
            [lead, &text] { lead([&](PrintText& other) { other.scrollToStored(text.firstInView()); }); });
    connect(text.horizontalScrollBar(), &QScrollBar::valueChanged, &text,
            [lead](int value) { lead([=](PrintText& other) { other.horizontalScrollBar()->setValue(value); }); });
}

void SheetView::arrangePanes() {
    if (panes_.empty())
        return;
    qsizetype longest = 0;
    for (const Pane& pane : panes_)
        for (const QString& line : pane.text->toPlainText().left(2000).split('\n'))
            longest = std::max(longest, line.size());
    const int wanted =
        static_cast<int>(longest) * panes_.front().text->fontMetrics().horizontalAdvance('0') + paneMargins;
    const int count = static_cast<int>(panes_.size());
    const int across = std::min(std::max(width() / std::max(wanted, narrowestPane), count > 2 ? 2 : 1), count);
    for (int place = 0; place < std::max({count, grid_->rowCount(), grid_->columnCount()}); ++place) {
        if (place < grid_->columnCount() || place < across)
            grid_->setColumnStretch(place, place < across ? 1 : 0);
        if (place < grid_->rowCount() || place * across < count)
            grid_->setRowStretch(place, place * across < count ? 1 : 0);
    }
    for (int place = 0; place < count; ++place) {
        QWidget* frame = panes_[static_cast<std::size_t>(place)].frame;
        grid_->removeWidget(frame);
        grid_->addWidget(frame, place / across, place % across, 1, place + 1 == count ? across - place % across : 1);
        frame->show();
    }
    grid_->parentWidget()->layout()->activate();
}

void SheetView::showKey() {
    std::set<Loss> marked;
    for (const JudgedPrint& column : sheet_->columns)
        for (const auto& [loss, group] : column.losses.groups)
            marked.insert(loss);
    std::vector<KeyRow::Entry> entries;
    for (const Loss loss : marked)
        if (loss != Loss::Hidden)
            entries.push_back(
                {fromUtf8(describe(loss)), [loss](QPainter& painter, const QRectF& area, const QPalette& palette) {
                     paintLoss(painter, area, loss, palette);
                 }});
    if (!sheet_->differing.empty())
        entries.push_back({QString("differs in run %1").arg(sheet_->subject.reference->number), paintDiffering});
    key_->setEntries(std::move(entries));
}

void SheetView::showPicked(std::optional<std::uint64_t> element) {
    // The selection counts elements in the shape that the report shows.
    if (!sheet_ || sheet_->value.shape != sheet_->subject.report->capture.value.shape)
        element.reset();
    const QScopedValueRollback<bool> guard(following_, true);
    const QString index = element ? fromUtf8(indexText(sheet_->value.shape, *element)) : "";
    for (const Pane& pane : panes_) {
        const std::optional<Loss> loss = pane.text->showPicked(element);
        pane.pickedLoss->setText(loss ? index + " " + fromUtf8(describe(*loss)) : "");
    }
    // Finding one value of a sparse tensor reads all of its indices.
    const bool isQuick = element && (!sheet_->value.isSparse() || elementCount(sheet_->value.values.shape) < 10'000);
    pickedValue_->setText(
        isQuick ? "Picked: " + index + " is " + fromUtf8(ElementReader(sheet_->value).textAt(*element)) + "." : "");
}

void SheetView::resizeEvent(QResizeEvent* /*event*/) {
    arrangePanes();
}

} // namespace sleuth
