#pragma once

#include "core/analysis/case.h"

#include <QFrame>

class QLabel;

namespace sleuth {

/// The verdict as an icon, a word and one sentence, with what to do about it.
class VerdictBanner : public QFrame {
public:
    VerdictBanner();

    void showNotRun();
    void showNoFiles();
    void showReading();
    void showRunning();
    /// `final` is false while runs go on.
    void showVerdict(const Case& found, bool final);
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
