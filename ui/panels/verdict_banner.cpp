#include "ui/panels/verdict_banner.h"

#include "core/model/catalogue.h"
#include "core/model/faults.h"
#include "core/present/words/finding_list.h"
#include "core/present/words/subject.h"
#include "ui/support/plain_text.h"
#include "ui/support/rich_label.h"
#include "ui/support/theme.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include <array>

namespace sleuth {
namespace {

constexpr QRgb faultColour = 0xc85200;
constexpr QRgb doubtColour = 0xe69f00;
constexpr QRgb calmColour = 0x0072b2;
constexpr QRgb waitingColour = 0x7a808a;
constexpr int margin = 8;
/// An exception's message can be of any length.
constexpr int longestSentence = 500;

Message withoutClause(const Message& message, const Message& clause) {
    if (message.code != "then")
        return message == clause ? Message() : message;
    return joinClauses(
        {withoutClause(message.arguments.front(), clause), withoutClause(message.arguments.back(), clause)});
}

} // namespace

class VerdictBadge : public QAbstractButton {
public:
    QRgb colour = waitingColour;

    [[nodiscard]] QSize sizeHint() const override { return QSize(3, 3) * fontMetrics().height() / 2; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(colour).darker(isDown() ? 130 : 100));
        painter.drawEllipse(rect());
        painter.setPen(inkOn(colour));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }
};

VerdictBanner::VerdictBanner(const QString& name)
    : badge_(new VerdictBadge), word_(plainLabel(name + "Word")), sentence_(new RichLabel(name + "Sentence")),
      advice_(new RichLabel(name + "Advice")), remark_(new RichLabel(name + "Remark")),
      unfold_(new QPushButton("What was checked?")), ledger_(plainLabel(name + "Ledger")) {
    badge_->setObjectName(name + "Badge");
    badge_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    word_->setWordWrap(false);
    word_->setMinimumWidth(0);
    remark_->hide();
    unfold_->setObjectName(name + "Unfold");
    unfold_->setCheckable(true);
    unfold_->setToolTip("A verdict covers only what was compared and varied. This lists that, and what was left out.");
    deriveFonts();
    showLedger(nullptr);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    for (QWidget* label : std::initializer_list<QWidget*>{sentence_, advice_, remark_, ledger_})
        words->addWidget(label);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(margin, margin - 2, margin, margin - 2);
    layout->setSpacing(margin + 2);
    layout->addWidget(badge_);
    layout->addWidget(word_);
    layout->addLayout(words, 1);
    layout->addWidget(unfold_, 0, Qt::AlignTop);

    connect(badge_, &QAbstractButton::clicked, this, &VerdictBanner::runWanted);
    connect(unfold_, &QAbstractButton::toggled, ledger_, &QWidget::setVisible);
    for (const RichLabel* label : {sentence_, advice_})
        connect(label, &RichLabel::lineChosen, this, &VerdictBanner::lineChosen);
}

void VerdictBanner::deriveFonts() {
    QFont derived = font();
    derived.setBold(true);
    remark_->setFont(derived);
    derived.setPointSizeF(font().pointSizeF() * 1.15);
    word_->setFont(derived);
    badge_->setFont(derived);
    derived.setBold(false);
    sentence_->setFont(derived);
}

void VerdictBanner::changeEvent(QEvent* event) {
    if (event->type() == QEvent::FontChange)
        deriveFonts();
    QFrame::changeEvent(event);
}

void VerdictBanner::showNotRun() {
    display({calmColour, "▶", true}, "Not run yet", "Press Run (Ctrl+Return) to find out what differs, and why.",
            "Your script is run many times, with other leftovers in its memory, other seeds and other threads. Files "
            "that it writes never replace yours.");
}

void VerdictBanner::showNoFiles() {
    display({waitingColour, "+"}, "Compare files",
            "Add two or more files, folders or prints, on the right or by dropping them.",
            "Each is taken as one run, and its tensors are compared with those of the same name in the first.");
}

void VerdictBanner::showReading() {
    display({waitingColour, "…"}, "Reading", "The files are being read.", "No code in them is run.");
}

void VerdictBanner::showRunning() {
    display({waitingColour, "…"}, "Running",
            "All that could change the result is held still, and then changed on purpose.",
            "What depends on memory is known first.");
}

void VerdictBanner::showVerdict(const Case& found, bool final, Detail detail) {
    const bool isFaulty = hasFault(found);
    const bool isWhole = detail == Detail::Whole;
    const QString sentence = sentenceFor(isWhole ? found.reason : withoutClause(found.reason, say("only-repeatable")));
    const SubjectWords subject = subjectWordsFor(found);
    QString advice = isWhole ? fromUtf8(adviceFor(found)) : "";
    if (final && !found.complete && found.verdict == Verdict::Diverges)
        advice += " " + fromUtf8(subject.incomplete);
    if (!final)
        display({isFaulty ? faultColour : waitingColour, isFaulty ? "!" : "…"}, "So far", sentence, advice, &found);
    else if (found.verdict == Verdict::Diverges)
        display({isFaulty ? faultColour : calmColour, isFaulty ? "!" : "≈"}, "Diverges", sentence, advice, &found);
    else if (found.verdict == Verdict::Stable && !found.nonFinite.empty())
        display({faultColour, "!"}, "NaN or inf", sentenceFor(found.nonFinite), advice, &found);
    else if (found.verdict == Verdict::Stable)
        display({calmColour, "="}, subject.stable, sentence, {}, &found);
    else
        display({doubtColour, "?"}, "Inconclusive", sentence, {}, &found);
}

void VerdictBanner::announce(Tone tone, const QString& word, const QString& sentence, const QString& advice) {
    const std::array<Badge, 4> badges{
        {{waitingColour, "…"}, {faultColour, "!"}, {doubtColour, "?"}, {calmColour, "="}}};
    display(badges.at(static_cast<std::size_t>(tone)), word, sentence, advice);
}

void VerdictBanner::setRemark(const QString& remark) {
    remark_->setWords(remark);
    remark_->setVisible(!remark.isEmpty());
}

void VerdictBanner::display(const Badge& badge, const QString& word, const QString& sentence, const QString& advice,
                            const Case* found) {
    badge_->colour = badge.colour;
    badge_->setText(badge.glyph);
    badge_->setEnabled(badge.runs);
    badge_->setToolTip(badge.runs ? "Run" : "");
    badge_->setCursor(badge.runs ? Qt::PointingHandCursor : Qt::ArrowCursor);
    word_->setText(word);
    sentence_->setCase(found);
    advice_->setCase(found);
    const QString line = sentence.simplified();
    sentence_->setWords(line.size() > longestSentence ? line.left(longestSentence) + "…" : line);
    advice_->setWords(advice);
    advice_->setVisible(!advice.isEmpty());
    showLedger(found);
    update();
}

void VerdictBanner::showLedger(const Case* found) {
    QStringList lines;
    if (found)
        for (const auto& [title, listed] : ledgerLines(*found, Audience::Window))
            lines << QString("%1: %2.").arg(fromUtf8(title), fromUtf8(listed)).remove('`');
    ledger_->setText(lines.join('\n'));
    unfold_->setVisible(!lines.isEmpty());
    unfold_->setChecked(unfold_->isChecked() && !lines.isEmpty());
    ledger_->setVisible(unfold_->isChecked());
}

void VerdictBanner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(palette().color(QPalette::Base), badge_->colour, 0.16));
    painter.drawRoundedRect(rect(), 4, 4);
}

} // namespace sleuth
