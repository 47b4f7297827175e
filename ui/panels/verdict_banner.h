#pragma once

#include "core/model/case.h"

#include <QFrame>

class QLabel;

namespace sleuth {

/// The verdict as an icon, a word and one sentence, with what to do about it.
class VerdictBanner : public QFrame {
public:
    enum class Tone { Waiting, Fault, Doubt, Calm };

    /// The names of its labels begin with `name`.
    explicit VerdictBanner(const QString& name = "verdict");

    void showNotRun();
    void showNoFiles();
    void showReading();
    void showRunning();
    /// `final` is false while runs go on.
    void showVerdict(const Case& found, bool final);
    /// For what is no case.
    void announce(Tone tone, const QString& word, const QString& sentence, const QString& advice);
    /// How this verdict relates to the source: what an edit cured, or that it came after. Empty to hide.
    void setRemark(const QString& remark);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Badge {
        QRgb colour = 0;
        QString glyph;
    };

    void display(Badge badge, const QString& word, const QString& sentence, const QString& advice);

    Badge badge_;
    QLabel* word_;
    QLabel* sentence_;
    QLabel* advice_;
    QLabel* remark_;
};

} // namespace sleuth
