#include "tests/ui/driver.h"

#include "ui/heatmap/shade_style.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QTest>
#include <QTextDocumentFragment>
#include <QTimer>

namespace sleuth {
namespace {

/// Only there to end a test that hangs.
constexpr int patienceMilliseconds = 240'000;
constexpr int lookAgainMilliseconds = 10;

} // namespace

bool pythonHas(const QString& module) {
    const QString probe = "import importlib.util as u, sys; sys.exit(u.find_spec(sys.argv[1]) is None)";
    return QProcess::execute(systemPython, {"-c", probe, module}) == 0;
}

bool hasTorch(const QString& version) {
    const QString probe =
        "import importlib.metadata as m, sys; sys.exit(not m.version('torch').startswith(sys.argv[1]))";
    return pythonHas("torch") && QProcess::execute(systemPython, {"-c", probe, version}) == 0;
}

void runPython(const QString& code, const QString& folder) {
    QProcess python;
    python.setWorkingDirectory(folder);
    python.start(systemPython, {"-c", "import numpy as np\n" + code});
    if (!python.waitForFinished(patienceMilliseconds) || python.exitCode() != 0)
        throw std::runtime_error(python.readAllStandardError().toStdString());
}

int countPixels(const QImage& image, Shade shade) {
    const QRgb colour = styleOf(shade, {}, {}).fill.rgb();
    int count = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            count += image.pixel(x, y) == colour ? 1 : 0;
    return count;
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
    auto* watchman = new QTimer(&window);
    QObject::connect(watchman, &QTimer::timeout, &window, [this] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()); box && awaitedDialogs_ == 0) {
            notices << box->text();
            box->reject();
        }
    });
    watchman->start(10 * lookAgainMilliseconds);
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

void Driver::whenModal(const std::function<bool(QWidget&)>& tryToHandle) {
    ++awaitedDialogs_;
    QTimer::singleShot(lookAgainMilliseconds, &window, [this, tryToHandle] {
        --awaitedDialogs_;
        if (QWidget* modal = QApplication::activeModalWidget(); !modal || !tryToHandle(*modal))
            whenModal(tryToHandle);
    });
}

void Driver::willAnswer(const QString& button) {
    whenModal([button](QWidget& box) {
        for (QAbstractButton* each : box.findChildren<QAbstractButton*>()) {
            if (each->text().remove('&') == button) {
                each->click();
                return true;
            }
        }
        return false;
    });
}

void Driver::willMeet(const char* dialogClass, const std::function<void(QDialog&)>& work) {
    whenModal([dialogClass, work](QWidget& modal) {
        const bool isIt = modal.metaObject()->className() == std::string_view(dialogClass);
        if (isIt)
            work(static_cast<QDialog&>(modal));
        return isIt;
    });
}

void Driver::willChoose(const QStringList& paths) {
    willMeet("QFileDialog", [paths](QDialog& dialog) {
        dialog.findChild<QAbstractItemView*>("listView")->clearSelection(); // Or the suggested file would win.
        dialog.findChild<QLineEdit*>("fileNameEdit")
            ->setText(paths.size() == 1 ? paths.first() : '"' + paths.join(R"(" ")") + '"');
        dialog.accept();
        if (dialog.isVisible()) // It refused the paths, and the test must fail rather than hang.
            dialog.reject();
    });
}

void Driver::drop(const QStringList& paths) {
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent letGo({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QCoreApplication::sendEvent(&window, &letGo);
    settle();
}

void Driver::click(const QString& button) {
    auto& found = find<QAbstractButton>(button);
    if (!found.isVisible() || !found.isEnabled())
        throw std::runtime_error(button.toStdString() + " cannot be clicked");
    found.click();
    settle();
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
    const auto& shown = find<QLabel>(label);
    if (!shown.isVisible())
        return {};
    return shown.textFormat() == Qt::RichText ? QTextDocumentFragment::fromHtml(shown.text()).toPlainText()
                                              : shown.text();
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
