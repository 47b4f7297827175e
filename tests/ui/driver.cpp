#include "tests/ui/driver.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QProcess>
#include <QTest>
#include <QTimer>

namespace sleuth {
namespace {

/// Only there to end a test that hangs.
constexpr int patienceMilliseconds = 240'000;

} // namespace

bool pythonHas(const QString& module) {
    const QString probe = "import importlib.util as u, sys; sys.exit(u.find_spec(sys.argv[1]) is None)";
    return QProcess::execute(systemPython, {"-c", probe, module}) == 0;
}

QString readFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void writeFile(const QString& path, const QString& text) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(text.toUtf8()) < 0)
        throw std::runtime_error("cannot write " + path.toStdString());
}

Driver::Driver() {
    window.show();
    window.activateWindow();
    waitUntil([this] { return window.isActiveWindow(); });
}

void Driver::openScript(const QString& body) {
    writeFile(scriptPath, "import numpy as np\n" + body);
    window.open({.scenario = scriptPath.toStdString(), .python = systemPython});
}

void Driver::runScript(const QString& body) {
    openScript(body);
    runAndWait();
}

void Driver::runAndWait() {
    trigger("run");
    settle();
}

void Driver::waitUntil(const std::function<bool()>& condition) {
    if (!QTest::qWaitFor(condition, patienceMilliseconds))
        throw std::runtime_error("gave up waiting");
}

void Driver::settle() {
    QCoreApplication::processEvents();
    waitUntil([this] { return window.idle(); });
    QCoreApplication::processEvents();
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    plot().setFocus();
    QTest::keyClick(&plot(), key, modifiers);
    settle();
}

void Driver::choose(const QString& comboBox, const QString& item) {
    auto& box = find<QComboBox>(comboBox);
    if (!box.isVisible() || box.findText(item) < 0)
        throw std::runtime_error("there is no choice " + item.toStdString());
    box.setCurrentText(item);
    settle();
}

void Driver::willAnswer(const QString& button) {
    QTimer::singleShot(0, &window, [this, button] {
        for (QAbstractButton* each : window.findChildren<QAbstractButton*>())
            if (each->window()->isModal() && each->text().remove('&') == button)
                each->click();
    });
}

QString Driver::description(const QString& widget) const {
    return find<QWidget>(widget).accessibleDescription();
}

void Driver::trigger(const QString& action) {
    if (!find<QAction>(action).isEnabled())
        throw std::runtime_error(action.toStdString() + " is disabled");
    find<QAction>(action).trigger();
}

QString Driver::text(const QString& label) const {
    return find<QLabel>(label).isVisible() ? find<QLabel>(label).text() : QString();
}

HeatmapPlot& Driver::plot(const QString& name) const {
    return find<HeatmapPlot>(name);
}

QColor Driver::colourOf(std::uint64_t element) const {
    plot().drawFrame();
    const auto centre = plot().pointOf(element);
    if (!centre)
        throw std::runtime_error("that element is not in the slice on show");
    const int inset = static_cast<int>(plot().camera().rows().cellSize * 0.36);
    return plot().grab().toImage().pixelColor(*centre - QPoint(inset, inset));
}

QStringList Driver::rows(const QString& view) const {
    const QAbstractItemModel& model = *find<QAbstractItemView>(view).model();
    QStringList lines;
    for (int row = 0; row < model.rowCount(); ++row) {
        QStringList cells;
        for (int column = 0; model.hasIndex(row, column); ++column)
            cells << model.index(row, column).data().toString();
        lines << cells.join(" | ");
    }
    return lines;
}

void Driver::clickRow(const QString& view, const QString& containing) {
    const QStringList lines = rows(view);
    const auto line = std::ranges::find_if(lines, [&](const QString& each) { return each.contains(containing); });
    if (line == lines.end())
        throw std::runtime_error(("no " + containing + " in " + lines.join('\n')).toStdString());
    auto& list = find<QAbstractItemView>(view);
    const QModelIndex index = list.model()->index(static_cast<int>(line - lines.begin()), 0);
    list.scrollTo(index);
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(index).center());
    settle();
}

} // namespace sleuth
