#include "ui/state/file_kinds.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QRegularExpression>
#include <QTimer>

#include <algorithm>
#include <cstdio>

using namespace sleuth;

namespace {

constexpr int usageError = 2;
constexpr int pollMilliseconds = 100;

int refuse(const QString& why) {
    std::fprintf(stderr, "tensorsleuth-gui: %s\n", qUtf8Printable(why));
    return usageError;
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

/// Empty if the text is not like "1024x700".
QSize sizeIn(const QString& text) {
    const auto match = QRegularExpression(R"(^(\d{1,4})x(\d{1,4})$)").match(text);
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

void saveWhenIdle(MainWindow& window, const QString& path) {
    auto* timer = new QTimer(&window);
    // Idle twice in a row, so that the last results have been laid out and drawn.
    QObject::connect(timer, &QTimer::timeout, &window, [&window, path, wasIdle = false]() mutable {
        if (std::exchange(wasIdle, window.idle()) && wasIdle)
            QApplication::exit(window.grab().save(path, "PNG") ? 0 : refuse("cannot write " + path));
    });
    timer->start(pollMilliseconds);
}

} // namespace

int main(int count, char** arguments) {
    char** ownEnd = std::find(arguments, arguments + count, std::string_view("--"));
    Request request;
    request.arguments.assign(std::min(ownEnd + 1, arguments + count), arguments + count);
    int ownCount = static_cast<int>(ownEnd - arguments);

    // Without a display Qt would abort, even for --help.
    const bool headless = !hasDisplay();
    if (headless)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(ownCount, arguments);
    if (headless)
        qunsetenv("QT_QPA_PLATFORM");
    QApplication::setOrganizationName("tensorsleuth");
    QApplication::setApplicationName("tensorsleuth");
    QApplication::setApplicationDisplayName("tensorsleuth");
    QApplication::setApplicationVersion(TENSORSLEUTH_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Shows which elements of a tensor sometimes come out wrong, and why.");
    parser.addPositionalArgument(
        "scenario", "A script, a name from `tensorsleuth list`, a saved case, a hunt, or tensor files to compare.",
        "[SCENARIO | CASE | HUNT | FILE...] [-- ARGS]");
    const QCommandLineOption help = parser.addHelpOption();
    const QCommandLineOption version = parser.addVersionOption();
    const QCommandLineOption python("python", "The interpreter, or its environment's folder.", "EXE");
    const QCommandLineOption module({"m", "module"}, "Run a Python module, such as pytest.");
    const QCommandLineOption run("run", "Run the script at once.");
    const QCommandLineOption screenshot(
        "screenshot", "Run (but not a saved case or a hunt), wait, save the window as a PNG, and exit.", "FILE");
    const QCommandLineOption lesson(
        "lesson", "Open a lesson: a name or number from `tensorsleuth lessons`, or a folder.", "NAME");
    const QCommandLineOption size("size", "The window's size, such as 1024x700, as far as the screen allows.", "WxH");
    parser.addOptions({python, lesson, module, run, screenshot, size});
    if (!parser.parse(QApplication::arguments()))
        return refuse(parser.errorText());
    if (parser.isSet(help) || parser.isSet("help-all"))
        parser.showHelp();
    if (parser.isSet(version))
        parser.showVersion();
    const QStringList scenarios = parser.positionalArguments();
    if (scenarios.size() > 1 && (parser.isSet(module) || !std::ranges::all_of(scenarios, holdsTensors)))
        return refuse("name one script, or several tensor files; a script's own arguments go after --");
    if (!scenarios.isEmpty() && parser.isSet(lesson))
        return refuse("name a script or a lesson, not both");
    if (scenarios.isEmpty() && !parser.isSet(lesson) && parser.isSet(run))
        return refuse("--run needs a script");
    if (parser.isSet(run) && !parser.isSet(module) && isHunt(scenarios.value(0)))
        return refuse("--run needs a script; open the hunt, and press Resume");
    if (parser.isSet(size) && sizeIn(parser.value(size)).isEmpty())
        return refuse("--size needs a width and a height of up to 9999 pixels, such as 1024x700");
    if (headless && !parser.isSet(screenshot))
        return refuse("there is no display; `tensorsleuth run` gives the same verdict in the terminal");
    request.scenario = scenarios.value(0).toStdString();
    request.python = parser.value(python).toStdString();
    request.isModule = parser.isSet(module) && !scenarios.isEmpty();

    MainWindow window;
    if (parser.isSet(size))
        window.resizeWithinScreen(sizeIn(parser.value(size)));
    scenarios.size() > 1 ? window.compare(scenarios) : window.open(request);
    try {
        if (parser.isSet(lesson))
            window.openLesson(parser.value(lesson).toStdString());
    } catch (const std::runtime_error& failure) {
        return refuse(failure.what());
    }
    if (parser.isSet(run) && window.current().subject() == CurrentCase::Subject::SavedCase)
        return refuse("--run needs a script; open the case, read its source, and press Run again");
    window.show();
    if (window.current().subject() == CurrentCase::Subject::Scenario && (parser.isSet(run) || parser.isSet(screenshot)))
        window.run();
    if (parser.isSet(screenshot))
        saveWhenIdle(window, parser.value(screenshot));
    return QApplication::exec();
}
