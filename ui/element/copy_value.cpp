#include "ui/element/copy_value.h"

#include "ui/element/element_rows.h"
#include "ui/state/selection.h"
#include "ui/support/command.h"
#include "ui/support/dialogs.h"
#include "ui/support/icons.h"
#include "ui/support/latest_job.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace sleuth {

QAction* addCopyValue(QWidget& owner, const Selection& selection) {
    const auto copy = [&owner, &selection, job = std::make_shared<LatestJob>()] {
        const auto element = selection.element();
        if (!element)
            return;
        const auto read = [run = selection.run(), capture = selection.report()->capture,
                           index = *element](const std::stop_token&) -> LatestJob::Delivery {
            return [value = readElement(*run, capture, index).value] { QGuiApplication::clipboard()->setText(value); };
        };
        job->start(read, [&owner](const QString& why) { showProblem(&owner, why); });
    };
    QAction* action = addCommand(
        owner, {"copyValue", "Copy &value", "Ctrl+C", "Copy the picked element's value, with all its digits"}, copy);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    action->setIcon(icon("content_copy"));
    return action;
}

} // namespace sleuth
