#include "ui/window/scenario_title.h"

#include "core/launch/find_scenario.h"
#include "ui/support/plain_text.h"

#include <QDesktopServices>
#include <QUrl>

namespace sleuth {
namespace {

QString anchorTo(const std::string& target) {
    return QString("<a href=\"%1\">%1</a>").arg(fromUtf8(target).toHtmlEscaped());
}

} // namespace

ScenarioTitle::ScenarioTitle() {
    setObjectName("scenarioTitle");
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextBrowserInteraction);
    setMinimumWidth(40);
    hide();
    connect(this, &QLabel::linkActivated, this, [this](const QString& link) {
        if (QUrl(link).scheme() == "https")
            QDesktopServices::openUrl(link);
        else if (QUrl(link).isRelative())
            emit scenarioChosen(link);
    });
}

void ScenarioTitle::setScenario(const Scenario& scenario) {
    setVisible(scenario.isBuiltIn());
    if (!scenario.isBuiltIn() || std::exchange(shown_, scenario.name) == scenario.name)
        return;
    // A saved case could name any address, so only those of today's scenarios are links.
    QString html = fromUtf8(scenario.title).toHtmlEscaped();
    QStringList variants;
    for (const Scenario& known : builtInScenarios()) {
        if (known.name == scenario.name && !known.link.empty())
            html += " · " + anchorTo(known.link);
        else if (known.name != scenario.name && known.path == scenario.path)
            variants << anchorTo(known.name);
    }
    setText(variants.isEmpty() ? html : html + " · Compare with " + variants.join(" or "));
}

} // namespace sleuth
