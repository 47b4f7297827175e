#include "tests/ui/driver.h"
#include "tests/ui/suites.h"

#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QStandardPaths>
#include <QTest>

namespace sleuth {

void ResultsTest::runsFromTheBannerAndLinksItsLines() {
    Driver user;
    user.openScript(halfWritten);
    user.click("verdictBadge");
    QCOMPARE(user.text("verdictWord"), "Diverges");
    QVERIFY(user.text("verdictSentence").contains("out") && !user.text("verdictSentence").contains('`'));
    QVERIFY(user.find<QLabel>("verdictSentence").text().contains("monospace'>out</span>"));
    QVERIFY2(user.rows("findings").first().endsWith("3 of 6 elements, from repro.py:2"),
             qPrintable(user.rows("findings").first()));

    auto& source = user.find<QPlainTextEdit>("source");
    source.moveCursor(QTextCursor::End);
    auto& advice = user.find<QLabel>("timelineSentence");
    advice.setFocus(Qt::TabFocusReason);
    QTest::keyClick(&advice, Qt::Key_Tab);
    QTest::keyClick(&advice, Qt::Key_Return);
    QCOMPARE(source.textCursor().blockNumber() + 1, 2);
}

void ResultsTest::unfoldsTheLedgerOfAStableVerdict() {
    Driver user;
    user.runScript("print(np.ones(3))\n");
    QCOMPARE(user.text("verdictLedger"), "");
    QVERIFY(!user.find<QWidget>("timeline").isVisible());
    user.click("verdictUnfold");
    QVERIFY2(user.text("verdictLedger").contains(QRegularExpression("^Compared: .*\nVaried: ")),
             qPrintable(user.text("verdictLedger")));
}

void ResultsTest::letsAPaneFillTheWindow() {
    Driver user;
    user.runScript(halfWritten);
    const int usual = user.plot().width();
    QVERIFY(usual > user.window.width() * 0.45);
    user.click("viewsFill");
    QVERIFY(user.plot().width() > user.window.width() * 0.9);
    QVERIFY(!user.find<QWidget>("source").isVisible() && !user.find<QWidget>("timeline").isVisible());
    user.click("viewsFill");
    QCOMPARE(user.plot().width(), usual);
    QVERIFY(user.find<QWidget>("source").isVisible() && user.find<QWidget>("timeline").isVisible());

    user.find<QWidget>("source").setFocus();
    user.trigger("fillWindow");
    user.settle();
    QVERIFY(user.find<QWidget>("source").width() > user.window.width() * 0.9);
    user.runScript(halfWritten);
    QVERIFY(user.plot().isVisible());
}

void ResultsTest::opensAnotherScriptOnTheCauseLayer() {
    Driver user;
    user.window.open({.scenario = "divide-where", .python = systemPython});
    user.runAndWait();
    user.choose("layer", "Side by side");
    auto& title = user.find<QLabel>("scenarioTitle");
    QVERIFY2(title.text().contains("Compare with <a href=\"divide-where-fixed\">"), qPrintable(title.text()));
    emit title.linkActivated("divide-where-fixed");
    QCOMPARE(user.window.current().name(), "divide-where-fixed");
    QCOMPARE(user.find<QComboBox>("layer").currentText(), "Cause");
}

void ResultsTest::keepsMemcheckWhenRunAgainUnchanged() {
    if (QStandardPaths::findExecutable("valgrind").isEmpty())
        QSKIP("needs Valgrind");
    Driver user;
    user.window.open({.scenario = "recreated-gemm-scratch"});
    user.runAndWait();
    user.trigger("memcheck");
    user.settle();
    user.runAndWait();
    QVERIFY(user.window.current().selection.found()->memcheck.has_value());
    QCOMPARE(user.find<QComboBox>("layer").currentText(), "Memcheck");
}

} // namespace sleuth
