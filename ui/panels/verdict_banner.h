#pragma once

#include "core/model/case.h"

#include <QFrame>

class QAbstractButton;
class QLabel;

namespace sleuth {

class RichLabel;
class VerdictBadge;

/// The verdict as an icon, a word and one sentence, with what to do about it and, on request, what it covers.
class VerdictBanner : public QFrame {
    Q_OBJECT
public:
    enum class Tone { Waiting, Fault, Doubt, Calm };
    /// A lesson wants the verdict alone, since it asks for the rest.
    enum class Detail { Whole, VerdictAlone };

    /// The names of its labels begin with `name`.
    explicit VerdictBanner(const QString& name = "verdict");

    void showNotRun();
    void showNoFiles();
    void showReading();
    void showRunning();
    /// `final` is false while runs go on.
    void showVerdict(const Case& found, bool final, Detail detail);
    /// For what is no case.
    void announce(Tone tone, const QString& word, const QString& sentence, const QString& advice);
    /// How this verdict relates to the source: what an edit cured, or that it came after. Empty to hide.
    void setRemark(const QString& remark);

Q_SIGNALS:
    /// The play sign beside "Not run yet" was clicked.
    void runWanted();
    void lineChosen(const sleuth::SourceLine& at);

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    struct Badge {
        QRgb colour = 0;
        QString glyph;
        bool runs = false;
    };

    void display(const Badge& badge, const QString& word, const QString& sentence, const QString& advice,
                 const Case* found = nullptr);
    void showLedger(const Case* found);
    void deriveFonts();

    VerdictBadge* badge_;
    QLabel* word_;
    RichLabel* sentence_;
    RichLabel* advice_;
    RichLabel* remark_;
    QAbstractButton* unfold_;
    QLabel* ledger_;
};

} // namespace sleuth
