#include "ui/window/status_bar.h"

#include "ui/state/inquiry.h"
#include "ui/support/plain_text.h"

#include <QLabel>
#include <QProgressBar>

namespace sleuth {

StatusBar::StatusBar(Inquiry& inquiry) {
    QLabel* status = plainLabel("status");
    status->setWordWrap(false);
    status->setIndent(6);
    // How many runs are needed is not known beforehand.
    auto* busy = new QProgressBar;
    busy->setRange(0, 0);
    busy->setMaximumSize(140, fontMetrics().height());
    busy->hide();
    addWidget(status, 1);
    addPermanentWidget(busy);

    const Investigator* investigator = &inquiry.investigator;
    connect(investigator, &Investigator::runningChanged, busy, &QWidget::setVisible);
    connect(investigator, &Investigator::progressed, this, [status](const Progress& progress) {
        status->setText(fromUtf8(progress.stage) + "…  " + counted(static_cast<quint64>(progress.runsFinished), "run") +
                        " finished");
    });
    connect(investigator, &Investigator::memcheckProgressed, this,
            [status](const QString& stage) { status->setText("Memcheck: " + stage + "…"); });
    connect(&inquiry, &Inquiry::changed, this, [status, &inquiry] {
        if (inquiry.stage() == Inquiry::Stage::NotRun)
            status->clear();
        if (inquiry.stage() != Inquiry::Stage::Concluded || inquiry.investigator.running())
            return;
        const CasePtr& found = inquiry.selection.found();
        const QString environment = fromUtf8(describe(found->environment));
        status->setText(counted(found->runs.size(), "run") + QString(" in %1 s").arg(found->seconds, 0, 'f', 1) +
                        (environment.isEmpty() ? "" : " on " + environment));
    });
}

} // namespace sleuth
