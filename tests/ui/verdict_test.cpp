#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/shade_style.h"

#include <QAction>
#include <QProcess>
#include <QTest>

namespace sleuth {

void VerdictTest::showsTheCellsOfARealTorchBug() {
    if (QProcess::execute(systemPython, {"-c", "from importlib.metadata import version as v; "
                                               "exit(not v('torch').startswith('1.13'))"}) != 0)
        QSKIP("the bug is in torch 1.13");
    Driver user;
    user.window.open({.scenario = "as-strided-scatter-grad", .python = systemPython});
    QTest::keyClick(&user.window, Qt::Key_Return, Qt::ControlModifier);
    user.settle();
    QCOMPARE(user.text("verdictWord"), "Diverges");
    QVERIFY(user.text("verdictSentence").contains("memory that was never written"));
    QVERIFY(user.rows("captures").first().startsWith("grad | float32 6x8"));
    const QColor bad = styleOf(shadeOf(Cause::Uninitialized), {}, {}).fill;
    QCOMPARE(user.colourOf(47), bad);
    QVERIFY(user.colourOf(11) != bad);
}

void VerdictTest::opensWithoutRunning() {
    Driver user;
    user.openScript("print(np.ones(3))\n");
    user.settle();
    QCOMPARE(user.text("verdictWord"), "Not run yet");
    QVERIFY(!user.find<QAction>("stop").isEnabled());
    user.runAndWait();
    QCOMPARE(user.text("verdictWord"), "Stable");
    QVERIFY(user.text("verdictSentence").contains("repeatable, not correct"));
}

void VerdictTest::stopNeverLooksClean() {
    Driver user;
    user.openScript("import time\ntime.sleep(1000)\n");
    user.trigger("run");
    QCOMPARE(user.text("verdictWord"), "Running");
    user.trigger("stop");
    user.settle();
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictSentence").contains("stopped"));
}

void VerdictTest::showsFailuresInPlace() {
    Driver user;
    user.runScript("raise KeyError('<b>lost</b>')\n");
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictSentence").contains("<b>lost</b>"));
}

void VerdictTest::savesAScreenshot() {
    const QTemporaryDir folder;
    writeFile(folder.filePath("repro.py"), "import sys, numpy as np\nprint(np.empty(int(sys.argv[1])))\n");
    QCOMPARE(QProcess::execute(GUI_PROGRAM, {folder.filePath("repro.py"), "--python", systemPython, "--screenshot",
                                             folder.filePath("out.png"), "--", "4"}),
             0);
    const QImage image(folder.filePath("out.png"));
    const QRgb bad = styleOf(shadeOf(Cause::Uninitialized), {}, {}).fill.rgb();
    int badPixels = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            badPixels += image.pixel(x, y) == bad ? 1 : 0;
    QVERIFY2(badPixels > 4 * 50 * 50, "four large cells should be marked uninitialized");
}

} // namespace sleuth
