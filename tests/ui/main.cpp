#include "tests/ui/driver.h"
#include "tests/ui/suites.h"

#include <QApplication>
#include <QTest>

using namespace sleuth;

/// Takes a suite's name, then Qt Test's own arguments. Without any, runs every suite.
int main(int count, char** arguments) {
    constexpr int skipped = 77;
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", settings.filePath("data").toUtf8());
    qputenv("XDG_CACHE_HOME", settings.filePath("cache").toUtf8());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); // The tests type into Qt's own.
    const QApplication application(count, arguments);
    QApplication::setOrganizationName("tensorsleuth");
    if (!pythonHas("numpy")) {
        qInfo("%s has no NumPy", systemPython);
        return skipped;
    }

    VerdictTest verdict;
    HeatmapTest heatmap;
    TimelineTest timeline;
    ResultsTest results;
    PanelsTest panels;
    EditingTest editing;
    PrintsTest prints;
    CaseTest cases;
    HuntTest hunt;
    StartTest start;
    FrameTest frame;
    LessonTest lessons;
    const QStringList chosen = QApplication::arguments().mid(1);
    int failures = 0;
    bool ranAny = false;
    for (QObject* suite : std::initializer_list<QObject*>{&verdict, &heatmap, &timeline, &results, &panels, &editing,
                                                          &prints, &cases, &hunt, &start, &frame, &lessons}) {
        if (chosen.isEmpty() || "sleuth::" + chosen.first() == suite->metaObject()->className()) {
            failures += QTest::qExec(suite, chosen.isEmpty() ? QApplication::arguments() : chosen);
            ranAny = true;
        }
    }
    return ranAny && failures == 0 ? 0 : 1;
}
