#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/shade_style.h"
#include "ui/start/card_painter.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QScopeGuard>
#include <QTest>

namespace sleuth {

void StartTest::startHereRunsAnExample() {
    Driver user;
    user.settle();
    user.click("startHere");
    QCOMPARE(user.text("verdictWord"), "Diverges");
    QVERIFY(user.window.current().script.isBuiltIn());
}

void StartTest::groupsSearchesAndSwitchesScenarios() {
    Driver user;
    auto& gallery = user.find<QListWidget>("gallery");
    QCOMPARE(user.rows("gallery").first(), "Memory that was never written");
    QCOMPARE(user.rows("gallery").filter("-fixed\n"), QStringList());
    user.choose("scenarioKind", "Threads and CPUs");
    QVERIFY(user.rows("gallery").value(1).startsWith("rows-left-over"));
    user.choose("scenarioKind", "All kinds");

    QTest::keyClick(&user.window, Qt::Key_F, Qt::ControlModifier);
    QTest::keyClicks(QApplication::focusWidget(), "WHERE unwritten");
    QCOMPARE(gallery.count(), 2);
    const auto badPixels = [&] { return countPixels(gallery.grab().toImage(), shadeOf(Cause::Uninitialized)); };
    QVERIFY(badPixels() > 100);
    QTest::mouseClick(gallery.viewport(), Qt::LeftButton, {},
                      switchBox(gallery.visualItemRect(gallery.item(1)), gallery.fontMetrics()).center());
    QVERIFY2(gallery.isVisible(), "the switch must not open the scenario");
    QCOMPARE(badPixels(), 0);
    user.clickRow("gallery", "divide-where-fixed");
    QCOMPARE(user.window.current().name(), "divide-where-fixed");
    user.trigger("switchTwin");
    QCOMPARE(user.window.current().name(), "divide-where");

    user.trigger("close");
    gallery.setCurrentRow(1);
    QTest::keyClick(&gallery, Qt::Key_Space);
    QTest::keyClick(&gallery, Qt::Key_Return);
    QCOMPARE(user.window.current().name(), "divide-where");
    user.find<QLineEdit>("scenarioSearch").setText("nothing has these words");
    QCOMPARE(gallery.count(), 0);
}

void StartTest::keepsResultsThatAreLeft() {
    Driver user;
    user.openScript(halfWritten);
    user.find<QLineEdit>("arguments").setText("one");
    user.runAndWait();
    const CasePtr found = user.window.current().concluded();
    user.click("closeButton");
    user.clickRow("recentFiles", "repro.py\nBack to the results");
    QCOMPARE(user.window.current().concluded(), found);
    QCOMPARE(user.text("verdictWord"), "Diverges");
    QCOMPARE(user.find<QLineEdit>("arguments").text(), "one");

    user.trigger("hunt");
    user.window.openLesson("1");
    user.drop({user.scriptPath});
    QCOMPARE(user.window.current().concluded(), found);
    QVERIFY(user.window.current().canMemcheck());

    runPython("np.save('a', [1.]); np.save('b', [2.])", user.folder.path());
    user.drop({user.folder.filePath("a.npy"), user.folder.filePath("b.npy")});
    writeFile(user.scriptPath, "print(1)\n");
    user.drop({user.scriptPath});
    QCOMPARE(user.window.current().concluded(), found);
    QVERIFY(user.window.current().remark().contains("has changed since this run"));
    user.trigger("close");
    user.clickRow("recentFiles", "Compare files");
    QCOMPARE(user.rows("comparedFiles").size(), 2);
    QCOMPARE(user.notices, QStringList());
}

void StartTest::refusesResultsRatherThanDropOthers() {
    Driver user;
    user.runScript("print(np.ones(100))\n");
    KeptResults::Entry entry = KeptResults::entryOf(user.window.current(), {}).value_or(KeptResults::Entry());
    QVERIFY(entry.found);
    KeptResults kept(150 * sizeof(double));
    QVERIFY(kept.keep(entry));
    QVERIFY2(kept.keep(entry), "it takes its own place");
    entry.key = "another";
    QVERIFY(!kept.keep(entry));
    QVERIFY(kept.take(user.scriptPath));
    QVERIFY(kept.keep(entry));
}

void StartTest::asksBeforeLeavingARun() {
    Driver user;
    user.openScript("import time\ntime.sleep(1000)\n");
    user.trigger("run");
    user.trigger("close");
    QVERIFY(user.notices.value(0).contains("still being run"));
    QVERIFY(user.window.current().investigator.running());
    user.willAnswer("Leave");
    user.trigger("close");
    user.settle();
    QVERIFY(user.find<QWidget>("gallery").isVisible());
}

void StartTest::anEmptyClipboardGivesAnEditorToTypeIn() {
    Driver user;
    QGuiApplication::clipboard()->clear();
    user.trigger("paste");
    user.settle();
    const auto& editor = user.find<QPlainTextEdit>("source");
    QVERIFY(editor.hasFocus() && editor.placeholderText().contains("Type or paste"));
    QVERIFY(!user.find<QAction>("run").isEnabled());
    QTest::keyClicks(QApplication::focusWidget(), "print(7)");
    QCOMPARE(editor.toPlainText(), "print(7)");
    QVERIFY(user.find<QAction>("run").isEnabled());
}

void StartTest::listsASavedCaseAndNoExerciseAndOpensAnExport() {
    Driver user;
    user.window.openLesson("1");
    QCOMPARE(user.rows("recentFiles").filter("exercise"), QStringList());
    user.runScript(halfWritten);
    user.willChoose({user.folder.filePath("kept")});
    user.trigger("saveCase");
    user.settle();
    QCOMPARE(user.rows("recentFiles").filter("kept.sleuth").size(), 1);

    QDesktopServices::setUrlHandler("file", this, "noteOpened");
    const auto restore = qScopeGuard([] { QDesktopServices::unsetUrlHandler("file"); });
    user.willMeet("QDialog", [](QDialog& dialog) {
        dialog.findChild<QAbstractButton*>(".json")->click();
        dialog.accept();
    });
    user.willChoose({user.folder.filePath("report")});
    user.trigger("export");
    user.settle();
    user.click("openWritten");
    QCOMPARE(opened_, QUrl::fromLocalFile(user.folder.filePath("report.json")));
}

} // namespace sleuth
