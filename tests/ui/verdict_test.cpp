#include "core/base/files.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/shade_style.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScrollBar>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTabWidget>
#include <QTest>
#include <QTreeView>

namespace sleuth {

void VerdictTest::showsTheCellsOfARealTorchBug() {
    if (!hasTorch("1.13"))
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
    QCOMPARE(user.colourOf(11), styleOf(shadeOf(Cause::Wrong), {}, {}).fill);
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
    user.openScript("import time\nprint('ones', np.ones(2))\nif np.empty(1)[0] != 0: time.sleep(1000)\n");
    user.trigger("run");
    user.waitUntil([&] { return !user.rows("captures").isEmpty(); });
    QCOMPARE(user.text("verdictWord"), "Running");
    user.trigger("stop");
    user.settle();
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictSentence").contains("stopped"));
    QVERIFY(user.rows("runs").first().contains("baseline"));
    QVERIFY(user.rows("captures").value(0).startsWith("ones"));
}

void VerdictTest::showsFailuresInPlace() {
    Driver user;
    user.runScript("raise KeyError('<b>lost</b>')\n");
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictSentence").contains("<b>lost</b>"));
    QVERIFY(user.text("place").contains("repro.py:2"));

    user.openScript("import time\ntime.sleep(1000)\n");
    user.find<QSpinBox>("timeout").setValue(1);
    user.runAndWait();
    QVERIFY(user.text("verdictSentence").contains("raise the timeout under Options"));

    user.window.open({.scenario = user.folder.filePath("absent.py").toStdString()});
    QVERIFY(user.text("startError").contains("absent.py"));
    QVERIFY(!user.find<QAction>("run").isEnabled());
}

void VerdictTest::savesAScreenshot() {
    const QTemporaryDir folder;
    writeFile(folder.filePath("repro.py"), "import sys, numpy as np\nprint(np.empty(int(sys.argv[1])))\n");
    QCOMPARE(QProcess::execute(GUI_PROGRAM, {folder.filePath("repro.py"), "--python", systemPython, "--screenshot",
                                             folder.filePath("out.png"), "--", "4"}),
             0);
    QVERIFY2(countPixels(QImage(folder.filePath("out.png")), shadeOf(Cause::Uninitialized)) > 4 * 50 * 50,
             "four large cells should be marked uninitialized");
}

void VerdictTest::leadsFromAFindingToItsCellsAndLine() {
    Driver user;
    writeFile(user.folder.filePath("helper.py"), "import numpy as np\ndef make():\n    return np.empty(3)\n");
    user.runScript("import helper\n"
                   "print('noise', np.random.rand(2))\n"
                   "near = np.empty((2, 3))\n"
                   "near[0] = 1\n"
                   "print('near', near)\n"
                   "print('far', helper.make())\n");
    QVERIFY(user.rows("findings").first().startsWith("near: uninitialized"));
    QVERIFY(user.text("elementTitle").startsWith("near[1, 0]"));
    QVERIFY(user.text("place").contains("repro.py:4 the culprit"));
    QCOMPARE(user.find<QPlainTextEdit>("source").textCursor().blockNumber() + 1, 4);

    user.clickRow("findings", "far: uninitialized");
    QVERIFY(user.text("heatmapTitle").startsWith("far"));
    const auto& other = user.find<QPlainTextEdit>("otherSource");
    QVERIFY(other.isVisible() && other.isReadOnly());
    QCOMPARE(other.textCursor().blockNumber() + 1, 3);
    QVERIFY(user.rows("origin").last().contains("helper.py:3"));

    user.clickRow("findings", "noise: rng");
    QCOMPARE(user.description("heatmapLegend"), "rng");
    QVERIFY(user.rows("origin").first().startsWith("Begins"));
    QVERIFY(user.text("place").contains("the culprit"));
}

void VerdictTest::tellsASpreadAsOneFinding() {
    Driver user;
    user.runScript("scale = np.empty(1)\nfor i in range(400): print(f'w{i}', np.ones(2) * scale)\n");
    const QStringList folded = user.rows("findings");
    QCOMPARE(folded.filter(": uninitialized").size(), 1);
    QVERIFY(folded.first().contains("repro.py:2"));
    QVERIFY2(folded.value(1).contains(QRegularExpression("also reaches (399|400) more captures")),
             qPrintable(folded.join('\n')));
    user.clickRow("findings", "also reaches");
    user.clickRow("findings", "Printed text");
    QVERIFY(user.find<QPlainTextEdit>("output").isVisible());
    user.clickRow("findings", "also reaches");
    QCOMPARE(user.rows("findings"), folded);
}

void VerdictTest::showsWhatEachRunPrinted() {
    Driver user;
    user.runScript("print('steady')\nprint('byte', bytes(np.empty(1, np.uint8))[0])\n");
    QVERIFY(user.description("heatmap").contains("No tensor was captured"));
    user.clickRow("findings", "Printed text");
    const auto& output = user.find<QPlainTextEdit>("output");
    QVERIFY(output.isVisible());
    QVERIFY2(output.toPlainText().contains("  steady\n≠ byte 255"), qPrintable(output.toPlainText()));
    user.clickRow("runs", "baseline");
    QVERIFY(output.toPlainText().contains("  byte 0"));
}

void VerdictTest::addsMemcheckToACppScenario() {
    if (QStandardPaths::findExecutable("valgrind").isEmpty())
        QSKIP("needs Valgrind");
    Driver user;
    const QString path = user.folder.filePath("repro.cpp");
    writeFile(path, "int main() { return undeclared; }\n");
    user.window.open({.scenario = path.toStdString()});
    user.runAndWait();
    QVERIFY(user.text("place").contains("undeclared"));
    QVERIFY(!user.find<QAction>("memcheck").isEnabled());

    user.trigger("close");
    user.clickRow("gallery", "recreated-gemm-scratch\n");
    user.runAndWait();
    QVERIFY(user.text("scenarioTitle").startsWith("Re-creation"));
    const std::string value = user.plot().heatmap().picture->layer().text(4);
    user.trigger("memcheck");
    user.settle();
    QCOMPARE(user.description("heatmapLegend"), "undefined; defined; has a finding");
    QCOMPARE(user.colourOf(4), styleOf(Shade::Undefined, {}, {}).fill);
    QVERIFY(user.colourOf(3) != user.colourOf(4));
    QCOMPARE(user.plot().heatmap().picture->layer().text(4), value);
    QVERIFY(user.find<QWidget>("source").isVisible());
    user.find<QTabWidget>("tabs").setCurrentWidget(user.find<QWidget>("memcheckErrors").parentWidget());
    QVERIFY(user.rows("memcheckErrors").first().contains(".cpp:"));
    QVERIFY(user.text("memcheckErrorsSummary").contains("garbage in the result"));
    user.click("unfoldBits");
    QVERIFY(user.text("bitsTitle").contains("undefined"));
}

void VerdictTest::keepsNamesPlainAmongThousandsOfCaptures() {
    Driver user;
    auto& captures = user.find<QTreeView>("captures");
    user.runScript("many = {f'part{i}': np.full(1, i) for i in range(1500)}\n"
                   "print('<i>x</i>y', np.array([np.nan, np.inf, np.inf]))\n");
    QVERIFY(captures.model()->rowCount(captures.model()->index(1, 0)) >= 1000);
    QCOMPARE(captures.horizontalScrollBar()->maximum(), 0);
    QTest::keyClicks(&user.find<QLineEdit>("captureFilter"), "<I>");
    const QAbstractItemModelTester tester(captures.model());
    QCOMPARE(user.rows("captures"), QStringList{"<i>x</i>y | float64 3 | 1 NaN, 2 inf | "});
    QVERIFY(captures.model()->index(0, 0).data(Qt::ToolTipRole).toString().contains("&lt;i&gt;x"));
    int labelsWithTheName = 0;
    for (const QLabel* label : user.window.findChildren<QLabel*>()) {
        if (label->text().contains("<i>x")) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
            ++labelsWithTheName;
        }
    }
    QVERIFY(labelsWithTheName >= 2);
    user.trigger("close");
    QVERIFY(user.rows("captures").isEmpty());
}

} // namespace sleuth
