#include "ui/start/gallery.h"

#include "ui/start/card_painter.h"
#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace sleuth {
namespace {

constexpr int narrowestCard = 300;
constexpr std::array kinds{"Memory that was never written",
                           "Memory out of bounds, or already freed",
                           "NaN and wrong answers",
                           "Seeds, order and the clock",
                           "Threads and CPUs",
                           "What prints hide"};

std::size_t kindOf(const ScenarioCard& card) {
    if (!card.cause)
        return 5;
    switch (*card.cause) {
    case Cause::Uninitialized:
        return 0;
    case Cause::OutOfBounds:
    case Cause::UseAfterFree:
        return 1;
    case Cause::NonFinite:
    case Cause::Wrong:
        return 2;
    case Cause::Threads:
    case Cause::Scheduling:
    case Cause::CpuFeatures:
        return 4;
    default:
        return 3;
    }
}

bool hasAllWords(const ScenarioCard& card, const QStringList& words) {
    const QStringList texts{fromUtf8(card.scenario.name), fromUtf8(card.scenario.title), kinds.at(kindOf(card)),
                            card.cause ? fromUtf8(wordsFor(*card.cause).name) : QString(),
                            card.twin ? fromUtf8(card.twin->name) : QString()};
    return std::ranges::all_of(words,
                               [&](const QString& word) { return !texts.filter(word, Qt::CaseInsensitive).isEmpty(); });
}

} // namespace

class Gallery::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(Gallery* gallery) : QStyledItemDelegate(gallery), gallery_(*gallery) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        // The list wraps as if its scroll bar were always there.
        const int room = gallery_.contentsRect().width() - gallery_.verticalScrollBar()->sizeHint().width() - 2;
        if (!gallery_.cardAt(index))
            return {room, option.fontMetrics.height() + scaled(index.row() == 0 ? 4 : 16)};
        return {room / std::max(1, room / scaled(narrowestCard)), cardHeight(option.fontMetrics)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->setFont(option.font);
        if (const ScenarioCard* card = gallery_.cardAt(index)) {
            const bool isLit = option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus);
            const QString lack = fromUtf8(describeLack(gallery_.checked_, card->scenario.name));
            return paintCard(*painter, option.rect, {*card, lack, gallery_.showsTwin(*card), isLit},
                             gallery_.palette());
        }
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->setPen(faintInk(gallery_.palette()));
        painter->drawText(option.rect.adjusted(scaled(4), 0, 0, -2), Qt::AlignBottom, index.data().toString());
    }

private:
    const Gallery& gallery_;
};

Gallery::Gallery() {
    setObjectName("gallery");
    setAccessibleName("Built-in scenarios");
    setItemDelegate(new Delegate(this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setSelectionMode(NoSelection);
    setVerticalScrollMode(ScrollPerPixel);
    verticalScrollBar()->setSingleStep(fontMetrics().height());
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFrameShape(NoFrame);
    viewport()->setBackgroundRole(QPalette::Window);
    viewport()->setAttribute(Qt::WA_Hover);
    viewport()->setCursor(Qt::PointingHandCursor);
    fill();
    checking_.start(
        [this](const std::stop_token& stop) -> LatestJob::Delivery {
            return [this, checked = checkPrerequisites(stop)] {
                checked_ = checked;
                for (int row = 0; row < count(); ++row)
                    if (const ScenarioCard* card = cardAt(model()->index(row, 0)))
                        describeCard(*item(row), *card);
            };
        },
        // A run will say what is wrong.
        [](const QString&) {});
}

QStringList Gallery::kindNames() {
    return {kinds.begin(), kinds.end()};
}

void Gallery::search(const QStringList& words) {
    words_ = words;
    fill();
}

QString Gallery::firstStep() const {
    for (const ScenarioCard& card : cards_)
        if (card.isFirstStep && describeLack(checked_, card.scenario.name).empty())
            return fromUtf8(card.scenario.name);
    return {};
}

const ScenarioCard* Gallery::cardAt(const QModelIndex& index) const {
    const QVariant place = index.data(Qt::UserRole);
    return place.isValid() ? &cards_.at(place.toUInt()) : nullptr;
}

void Gallery::fill() {
    clear();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        const int first = count();
        for (unsigned place = 0; place < cards_.size(); ++place) {
            if (kindOf(cards_[place]) != kind || !hasAllWords(cards_[place], words_))
                continue;
            if (count() == first)
                (new QListWidgetItem(kinds.at(kind), this))->setFlags(Qt::NoItemFlags);
            auto* item = new QListWidgetItem(this);
            item->setData(Qt::UserRole, place);
            describeCard(*item, cards_[place]);
        }
    }
}

void Gallery::describeCard(QListWidgetItem& item, const ScenarioCard& card) const {
    const Scenario& shown = showsTwin(card) && card.twin ? *card.twin : card.scenario;
    const std::string lack = describeLack(checked_, shown.name);
    item.setText(fromUtf8(shown.name + "\n" + shown.title + (lack.empty() ? "" : "\n⚠ " + lack)));
    item.setToolTip(
        plainTip(item.text() + (card.twin ? "\n\nTurn on Fixed (Space) for the same code without the bug." : "")));
}

void Gallery::flip(const QModelIndex& index) {
    const ScenarioCard* card = cardAt(index);
    if (!card || !card->twin)
        return;
    if (switched_.erase(card) == 0)
        switched_.insert(card);
    describeCard(*item(index.row()), *card);
}

void Gallery::choose(const QModelIndex& index) {
    if (cardAt(index))
        emit chosen(index.data().toString().section('\n', 0, 0));
}

void Gallery::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space)
        flip(currentIndex());
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        choose(currentIndex());
    else
        QListWidget::keyPressEvent(event);
}

void Gallery::mouseReleaseEvent(QMouseEvent* event) {
    QListWidget::mouseReleaseEvent(event);
    const QModelIndex index = indexAt(event->pos());
    const ScenarioCard* card = cardAt(index);
    if (!card || event->button() != Qt::LeftButton || index != currentIndex())
        return;
    const int slack = scaled(6);
    const QRect target = switchBox(visualRect(index), fontMetrics()).adjusted(-slack, -slack, slack, slack);
    card->twin&& target.contains(event->pos()) ? flip(index) : choose(index);
}

void Gallery::paintEvent(QPaintEvent* event) {
    QListWidget::paintEvent(event);
    if (count() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(faintInk(palette()));
    painter.drawText(viewport()->rect(), Qt::AlignCenter, "No scenario has all of those words.");
}

} // namespace sleuth
