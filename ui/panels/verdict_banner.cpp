#include "ui/panels/verdict_banner.h"

#include "core/model/faults.h"
#include "core/present/words/finding_list.h"
#include "core/present/words/subject.h"
#include "ui/support/plain_text.h"
#include "ui/support/theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QPainter>

#include <array>

namespace sleuth {
namespace {

constexpr QRgb faultColour = 0xc85200;
constexpr QRgb doubtColour = 0xe69f00;
constexpr QRgb calmColour = 0x0072b2;
constexpr QRgb waitingColour = 0x7a808a;
constexpr int badgeSize = 30;
constexpr int margin = 10;
/// An exception's message can be of any length.
constexpr int longestSentence = 500;

} // namespace

VerdictBanner::VerdictBanner(const QString& name)
    : word_(plainLabel(name + "Word")), sentence_(plainLabel(name + "Sentence")), advice_(plainLabel(name + "Advice")),
      remark_(plainLabel(name + "Remark")) {
    QFont large;
    large.setPointSizeF(large.pointSizeF() * 1.25);
    sentence_->setFont(large);
    large.setBold(true);
    word_->setFont(large);
    word_->setWordWrap(false);
    word_->setMinimumWidth(0);
    QFont bold;
    bold.setBold(true);
    remark_->setFont(bold);
    remark_->hide();
    setMinimumHeight(badgeSize + 2 * margin);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(badgeSize + 2 * margin, margin - 2, margin, margin - 2);
    layout->setHorizontalSpacing(margin + 4);
    layout->setVerticalSpacing(3);
    layout->addWidget(word_, 0, 0, 3, 1);
    layout->addWidget(sentence_, 0, 1);
    layout->addWidget(advice_, 1, 1);
    layout->addWidget(remark_, 2, 1);
    layout->setColumnStretch(1, 1);
}

void VerdictBanner::showNotRun() {
    display({waitingColour, "▶"}, "Not run yet", "Press Run (Ctrl+Return) to find out what differs, and why.",
            "Your script is run many times, with poisoned memory. Files that it writes never replace yours.");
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
    display({waitingColour, "…"}, "Running", "Everything is pinned, and then varied one factor at a time.",
            "The memory verdict comes first.");
}

void VerdictBanner::showVerdict(const Case& found, bool final) {
    const bool isFaulty = hasFault(found);
    const QString sentence = sentenceFor(found.reason);
    const SubjectWords subject = subjectWordsFor(found);
    QString advice = fromUtf8(adviceFor(found));
    if (final && !found.complete && found.verdict == Verdict::Diverges)
        advice += " " + fromUtf8(subject.incomplete);
    if (!final)
        display({isFaulty ? faultColour : waitingColour, isFaulty ? "!" : "…"}, "So far", sentence, advice);
    else if (found.verdict == Verdict::Diverges)
        display({isFaulty ? faultColour : calmColour, isFaulty ? "!" : "≈"}, "Diverges", sentence, advice);
    else if (found.verdict == Verdict::Stable)
        display({calmColour, "="}, subject.stable, sentence, {});
    else
        display({doubtColour, "?"}, "Inconclusive", sentence, {});
}

void VerdictBanner::announce(Tone tone, const QString& word, const QString& sentence, const QString& advice) {
    const std::array<Badge, 4> badges{
        {{waitingColour, "…"}, {faultColour, "!"}, {doubtColour, "?"}, {calmColour, "="}}};
    display(badges.at(static_cast<std::size_t>(tone)), word, sentence, advice);
}

void VerdictBanner::setRemark(const QString& remark) {
    remark_->setText(remark);
    remark_->setVisible(!remark.isEmpty());
}

void VerdictBanner::display(Badge badge, const QString& word, const QString& sentence, const QString& advice) {
    badge_ = std::move(badge);
    word_->setText(word);
    const QString line = sentence.simplified();
    sentence_->setText(line.size() > longestSentence ? line.left(longestSentence) + "…" : line);
    advice_->setText(advice);
    advice_->setVisible(!advice.isEmpty());
    update();
}

void VerdictBanner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(palette().color(QPalette::Base), badge_.colour, 0.16));
    painter.drawRoundedRect(rect(), 4, 4);
    const QRect badge(margin, (height() - badgeSize) / 2, badgeSize, badgeSize);
    painter.setBrush(QColor(badge_.colour));
    painter.drawEllipse(badge);
    painter.setPen(inkOn(badge_.colour));
    painter.setFont(word_->font());
    painter.drawText(badge, Qt::AlignCenter, badge_.glyph);
}

} // namespace sleuth
