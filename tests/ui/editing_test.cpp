#include "core/base/files.h"
#include "core/launch/find_scenario.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/support/theme.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScopeGuard>
#include <QSpinBox>
#include <QSplitter>
#include <QTest>
#include <QTextBlock>
#include <QToolButton>

namespace sleuth {
namespace {

void replace(Driver& user, const QString& text, const QString& with) {
    auto& editor = user.find<QPlainTextEdit>("source");
    editor.moveCursor(QTextCursor::Start);
    if (!editor.find(text))
        throw std::runtime_error("the source has no " + text.toStdString());
    QTest::keyClicks(&editor, with);
}

} // namespace

void EditingTest::saysWhatAnEditCuredAndLeft() {
    Driver user;
    user.runScript("print('a', np.empty(2))\nprint('b', np.empty(3))\n");
    const auto& editor = user.find<QPlainTextEdit>("source");
    QVERIFY(!editor.extraSelections().isEmpty());
    replace(user, "empty(2)", "zeros(2");
    QVERIFY(user.text("verdictRemark").contains("has changed since this run"));
    QVERIFY2(editor.extraSelections().isEmpty(), "line numbers of the old text must not be marked in the new");

    user.runAndWait();
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictRemark").startsWith("Gone, but not shown to be cured"));

    replace(user, "zeros(2", "zeros(2)");
    user.runAndWait();
    QVERIFY(readFile(user.scriptPath).contains("np.zeros(2))"));
    QVERIFY2(user.text("verdictRemark").startsWith("The edit cured a (uninitialized). The edit left b"),
             qPrintable(user.text("verdictRemark")));
}

void EditingTest::followsAnotherEditor() {
    Driver user;
    user.openScript("print(np.ones(2))\n");
    const auto& editor = user.find<QPlainTextEdit>("source");
    writeFile(user.scriptPath, "print(1)\r\n");
    user.waitUntil([&] { return editor.toPlainText() == "print(1)\n"; });
    QCOMPARE(user.text("verdictWord"), "Not run yet");

    replace(user, "1", "2");
    writeFile(user.scriptPath, "print(3)\r\n");
    user.willAnswer("Cancel");
    user.trigger("save");
    QCOMPARE(readFile(user.scriptPath), "print(3)\r\n");
    user.willAnswer("Overwrite it");
    user.trigger("save");
    QCOMPARE(readFile(user.scriptPath), "print(2)\r\n");

    user.trigger("runOnSave");
    writeFile(user.scriptPath, "print(4)\n");
    user.waitUntil([&] { return user.text("verdictWord") == "Stable"; });
}

void EditingTest::discardsRunsOfAFileThatChanged() {
    Driver user;
    user.openScript("import time\ntime.sleep(1000)\n");
    user.trigger("run");
    writeFile(user.scriptPath, "print(1)\n");
    user.settle();
    QCOMPARE(user.text("verdictWord"), "Not run yet");
    QVERIFY(user.text("verdictRemark").contains("discarded"));
}

void EditingTest::neverOverwritesABuiltInScenario() {
    Driver user;
    const Scenario builtIn = builtInScenarios().front();
    const QString original = readFile(QString::fromStdString(builtIn.path));
    user.clickRow("gallery", QString::fromStdString(builtIn.name));
    QCOMPARE(user.text("scenarioTitle").toStdString(), builtIn.title);
    replace(user, "import", "import os,");
    user.trigger("save");
    QCOMPARE(readFile(QString::fromStdString(builtIn.path)), original);
    QCOMPARE(user.text("scenarioTitle").toStdString(), "Your copy of: " + builtIn.title);
    QVERIFY(!user.window.isWindowModified());
}

void EditingTest::startsFromASnippetADropOrARecentFile() {
    Driver user;
    const auto& editor = user.find<QPlainTextEdit>("source");
    QGuiApplication::clipboard()->setText("It fails:\n```python\nprint(5)\n```\n");
    user.trigger("paste");
    QCOMPARE(editor.toPlainText(), "print(5)\n");
    QCOMPARE(user.text("verdictWord"), "Not run yet");

    writeFile(user.scriptPath, "print(6)\n");
    user.drop({user.scriptPath});
    QCOMPARE(editor.toPlainText(), "print(6)\n");

    replace(user, "6", "7");
    user.willAnswer("Discard them");
    user.trigger("close");
    QCOMPARE(readFile(user.scriptPath), "print(6)\n");
    user.clickRow("recentFiles", "snippet_");
    QCOMPARE(editor.toPlainText(), "print(5)\n");
}

void EditingTest::usesTheChosenInterpreterAndArguments() {
    Driver user;
    writeFile(user.scriptPath, "import sys\nraise ValueError(sys.argv[1:])\n");
    user.window.open({.scenario = user.scriptPath.toStdString()});
    auto& interpreters = user.find<QComboBox>("python");
    interpreters.showPopup();
    user.settle();
    interpreters.hidePopup();
    interpreters.setCurrentIndex(interpreters.findData(systemPython));
    QVERIFY(interpreters.currentText().contains("numpy"));
    QTest::keyClicks(&user.find<QLineEdit>("arguments"), "one \"two words\"");
    user.runAndWait();
    QVERIFY(user.text("verdictSentence").contains("['one', 'two words']"));
    QVERIFY(user.text("status").contains(systemPython));
}

void EditingTest::opensAndSavesThroughDialogs() {
    Driver user;
    writeFile(user.scriptPath, "print(1)\n");
    user.willChoose({user.scriptPath});
    user.trigger("open");
    replace(user, "1", "2");
    const QString copy = user.folder.filePath("a copy.py");
    user.willChoose({copy});
    user.trigger("saveAs");
    QCOMPARE(readFile(copy), "print(2)\n");
    QCOMPARE(readFile(user.scriptPath), "print(1)\n");
    QVERIFY(user.window.windowTitle().startsWith("a copy.py"));

    user.willAnswer("Cancel");
    user.trigger("open");
    QCOMPARE(user.find<QPlainTextEdit>("source").toPlainText(), "print(2)\n");
}

void EditingTest::searchesSeedsAndReplaysOne() {
    Driver user;
    user.openScript("print('loss', np.log(np.random.rand(1) - 0.3))\n");
    user.click("options");
    QWidget* form = QApplication::activePopupWidget();
    QVERIFY(form);
    for (int field = 0; field < 3; ++field)
        QTest::keyClick(form->focusWidget(), Qt::Key_Tab);
    QTest::keyClicks(form->focusWidget(), "12");
    QTest::keyClick(form->focusWidget(), Qt::Key_Escape);
    QVERIFY(!form->isVisible());
    QVERIFY(user.find<QToolButton>("options").text().contains("12 seeds"));
    user.runAndWait();
    QVERIFY2(user.rows("findings").first().contains("non-finite"), qPrintable(user.text("verdictSentence")));
    QVERIFY(
        !(user.text("verdictSentence") + user.text("verdictAdvice") + user.rows("findings").join("")).contains("--"));
    const std::uint32_t failing = user.window.current().concluded()->seedSweep.value_or(SeedSweep()).failing.at(0);

    user.find<QSpinBox>("seeds").setValue(0);
    QTest::keyClicks(&user.find<QLineEdit>("seed"), "x" + QString::number(failing));
    user.runAndWait();
    user.clickRow("runs", "reference");
    QVERIFY(user.rows("captures").first().contains("1 NaN"));
}

void EditingTest::runsAModuleAndNamesItsFlakyTest() {
    if (!pythonHas("pytest"))
        QSKIP("needs pytest");
    Driver user;
    const auto goBack = qScopeGuard([folder = QDir::currentPath()] { QDir::setCurrent(folder); });
    writeFile(user.folder.filePath("test_it.py"), "import numpy as np\n"
                                                  "def test_steady(): assert not np.zeros(3).any()\n"
                                                  "def test_flaky(): assert not np.empty(3).any()\n");
    user.window.open({.python = systemPython});
    user.willMeet("QDialog", [&](QDialog& dialog) {
        dialog.findChild<QLineEdit*>("module")->setText("pytest test_it.py");
        dialog.findChild<QLineEdit*>("moduleFolder")->setText(user.folder.path());
        dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open)->click();
    });
    user.trigger("openModule");
    QCOMPARE(user.find<QLineEdit>("arguments").text(), "test_it.py");
    user.runAndWait();
    QCOMPARE(user.find<QPlainTextEdit>("otherSource").textCursor().blockNumber() + 1, 3);
    user.clickRow("findings", "test_flaky: uninitialized");
    const QString output = user.find<QPlainTextEdit>("output").toPlainText();
    QVERIFY2(output.contains("(baseline): passed") && output.contains("): failed"), qPrintable(output));
    QVERIFY(user.rows("runs").first().endsWith("test passed") && user.rows("runs").last().endsWith("test failed"));
    QVERIFY(user.rows("findings").filter("test_steady").isEmpty());
}

void EditingTest::showsTheCellsOfANotebook() {
    Driver user;
    const QString path = user.folder.filePath("train.ipynb");
    writeFile(path, R"json({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "Prose"},
        {"cell_type": "code", "source": "import numpy as np"},
        {"cell_type": "code", "source": ["size = 2\n", "out = np.empty(size)\n", "print(out)"]}]})json");
    user.window.open({.scenario = path.toStdString(), .python = systemPython});
    const auto& editor = user.find<QPlainTextEdit>("source");
    QVERIFY(editor.toPlainText().startsWith("# Cell 2\nimport numpy as np\n\n# Cell 3\nsize"));
    QVERIFY(editor.isReadOnly());
    user.runAndWait();
    user.clickRow("findings", "out: uninitialized");
    QVERIFY(user.text("sourceName").startsWith("train.ipynb#cell3"));
    QCOMPARE(user.find<QPlainTextEdit>("otherSource").textCursor().block().text(), "out = np.empty(size)");
}

void EditingTest::remembersThemeAndLayout() {
    QList<int> sizes;
    {
        Driver user;
        user.openScript("");
        user.settle();
        user.trigger("darkTheme");
        auto& columns = user.find<QSplitter>("columns");
        columns.setSizes({2000, 7000, 3500});
        sizes = columns.sizes();
        user.window.close();
    }
    applyTheme(Theme::System);
    Driver user;
    user.openScript("");
    user.settle();
    user.plot().drawFrame();
    QVERIFY(user.plot().grab().toImage().pixelColor(2, 2).lightness() < 64);
    QCOMPARE(user.find<QSplitter>("columns").sizes(), sizes);
    user.trigger("systemTheme");
    user.trigger("resetLayout");
    user.settle();
    user.plot().drawFrame();
    QCOMPARE(user.plot().grab().toImage().pixelColor(2, 2), QGuiApplication::palette().color(QPalette::Base));
    QVERIFY(user.find<QSplitter>("columns").sizes() != sizes);
    user.window.close();
}

} // namespace sleuth
