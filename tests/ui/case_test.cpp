#include "core/base/files.h"
#include "core/casefile/case_file.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/shade_style.h"

#include <QAbstractButton>
#include <QAction>
#include <QClipboard>
#include <QDialog>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScopeGuard>
#include <QSpinBox>
#include <QTabWidget>
#include <QTest>

namespace sleuth {
namespace {

QString saveCaseOf(Driver& user) {
    user.willChoose({user.folder.filePath("found")});
    user.trigger("saveCase");
    user.settle();
    return user.folder.filePath("found.sleuth");
}

} // namespace

void CaseTest::savesACaseAndOpensItWithoutRunning() {
    Driver user;
    writeFile(user.folder.filePath("helper.py"), "import numpy as np\ndef make():\n    return np.empty(3)\n");
    user.openScript(QString(halfWritten) + "import helper\nprint('far', helper.make())\n");
    QVERIFY(!user.find<QAction>("saveCase").isEnabled());
    user.runAndWait();
    const QStringList findings = user.rows("findings");
    const QStringList element = user.rows("element");
    const QString source = readFile(user.scriptPath);
    const QString path = saveCaseOf(user);
    QCOMPARE(user.text("writing"), "Wrote found.sleuth");
    user.trigger("close");
    writeFile(user.scriptPath, "print('another script by now')\n");
    writeFile(user.folder.filePath("helper.py"), "");

    user.drop({path});
    QCOMPARE(user.rows("findings"), findings);
    QCOMPARE(user.rows("element"), element);
    QVERIFY(user.text("status").startsWith("A saved case"));
    const auto& editor = user.find<QPlainTextEdit>("source");
    QCOMPARE(editor.toPlainText(), source);
    QVERIFY(editor.isVisible() && editor.isReadOnly() && !editor.extraSelections().isEmpty());
    QCOMPARE(user.colourOf(4), styleOf(shadeOf(Cause::Uninitialized), {}, {}).fill);
    user.clickRow("findings", "far: uninitialized");
    QVERIFY(user.find<QPlainTextEdit>("otherSource").toPlainText().contains("def make"));
    user.trigger("close");
    user.clickRow("recentFiles", "found.sleuth");
    QCOMPARE(user.rows("findings"), findings);

    // Its interpreter would leave a mark if it were started.
    Case moved = loadCase(path.toStdString());
    const QString python = user.folder.filePath("python");
    writeFile(python, "#!/bin/sh\ntouch \"$0.ran\"\n");
    QFile::setPermissions(python, QFile::ReadOwner | QFile::ExeOwner);
    moved.environment.python = python.toStdString();
    saveCase(moved, path.toStdString());
    QCOMPARE(QProcess::execute(GUI_PROGRAM, {path, "--screenshot", user.folder.filePath("out.png")}), 0);
    QVERIFY(countPixels(QImage(user.folder.filePath("out.png")), shadeOf(Cause::Uninitialized)) > 3 * 50 * 50);
    QCOMPARE(QProcess::execute(GUI_PROGRAM, {path, "--run"}), 2);
    QVERIFY(!moved.prints.empty());
    user.drop({path});
    user.find<QTabWidget>("views").setCurrentIndex(1);
    user.click("printAll");
    QVERIFY(!QFile::exists(python + ".ran"));
}

void CaseTest::runsASavedCaseAgainAndJudgesAFix() {
    Driver user;
    user.runScript("print('a', np.empty(2))\nprint('b', np.empty(3))\n");
    const QString path = saveCaseOf(user);
    writeFile(user.scriptPath, readFile(user.scriptPath).replace("empty(2)", "zeros(2)"));
    user.drop({path});
    user.runAndWait();
    QVERIFY(!user.text("status").startsWith("A saved case"));
    QCOMPARE(user.rows("changes").filter("Remains: a").size(), 1);

    user.trigger("openScenarioOfCase");
    QVERIFY(user.find<QPlainTextEdit>("source").toPlainText().contains("zeros(2)"));
    user.runAndWait();
    QCOMPARE(user.rows("changes").filter("Cured: a").size(), 1);
    QCOMPARE(user.rows("changes").filter("Remains: b").size(), 1);

    user.trigger("close");
    user.clickRow("recentFiles", "repro.py");
    user.runAndWait();
    QVERIFY(user.rows("changes").isEmpty());
    user.willChoose({path});
    user.trigger("chooseEarlier");
    user.settle();
    QVERIFY(user.find<QWidget>("changes").isVisible());
    QCOMPARE(user.rows("changes").filter("Cured: a").size(), 1);

    runPython("np.savez('right.npz', a=[1., 1.])", user.folder.path());
    user.find<QLineEdit>("expected").setText(user.folder.filePath("right.npz"));
    user.runAndWait();
    QCOMPARE(user.rows("changes").filter("Only silenced: a").size(), 1);
    QVERIFY(user.text("verdictRemark").contains("only silenced"));
}

void CaseTest::refusesBadCasesAndLosesNothing() {
    Driver user;
    user.runScript(halfWritten);
    user.willChoose({"/proc/nowhere.sleuth"});
    user.trigger("saveCase");
    user.settle();
    QVERIFY(user.notices.join(' ').contains("nowhere.sleuth"));
    QCOMPARE(user.text("verdictWord"), "Diverges");

    user.willChoose({user.folder.filePath("late.sleuth")});
    user.trigger("saveCase");
    QVERIFY2(!user.window.close(), "the window stays until the file is written");
    user.waitUntil([&] { return !user.window.isVisible(); });
    user.window.show();

    QVERIFY(QFile::resize(user.folder.filePath("late.sleuth"), 200));
    user.drop({user.folder.filePath("late.sleuth")});
    QVERIFY(user.text("startError").contains("late.sleuth"));
    QVERIFY(user.rows("recentFiles").filter("late.sleuth").isEmpty());
}

void CaseTest::comparesFilesFoldersAndPrints() {
    Driver user;
    runPython("np.save('a', [1., 2, 3]); np.save('b', [1., 2 + 1e-9, 4]); open('c.npy', 'w').write('no')",
              user.folder.path());
    user.drop({user.folder.filePath("a.npy"), user.folder.filePath("b.npy")});
    QVERIFY2(user.rows("findings").first().endsWith("2 of 3 elements"), qPrintable(user.text("verdictSentence")));
    QVERIFY(!user.find<QAction>("run").isEnabled());
    user.click("tolerant");
    QVERIFY(user.rows("findings").first().endsWith("1 of 3 elements"));
    auto& absolute = user.find<QLineEdit>("atol");
    for (const char* typed : {"-1", "1.5"}) {
        absolute.selectAll();
        QTest::keyClicks(&absolute, typed);
        QTest::keyClick(&absolute, Qt::Key_Return);
        user.settle();
        QCOMPARE(user.text("toleranceProblem").isEmpty(), typed[0] != '-');
    }
    QCOMPARE(user.text("verdictWord"), "Equal");

    user.willChoose({user.folder.filePath("c.npy")});
    user.click("addFiles");
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictSentence").contains("c.npy"));
    user.clickRow("comparedFiles", "c.npy");
    user.click("removeFile");
    QCOMPARE(user.text("verdictWord"), "Equal");

    user.drop({saveCaseOf(user)});
    QCOMPARE(user.rows("comparedFiles").size(), 2);
    QVERIFY(!user.find<QAction>("run").isEnabled() && !user.find<QWidget>("source").isVisible());

    user.trigger("compare");
    QCOMPARE(user.text("verdictWord"), "Compare files");
    for (const char* print : {"tensor([[1., 2.],\r\n[3., 4.]])", ">>> x\ntensor([[1., 2.],\n        [9., 4.]])\n"}) {
        QGuiApplication::clipboard()->setText(print);
        user.click("pastePrint");
    }
    QVERIFY2(user.text("elementTitle").contains("[1, 0] in every run: differs"),
             qPrintable(user.text("verdictSentence")));

    user.trigger("close");
    runPython("import os\nfor run in 0, 1: os.mkdir(f'run{run}'); np.save(f'run{run}/w', [0, run])",
              user.folder.path());
    user.drop({user.folder.filePath("run0")});
    user.willChoose({user.folder.filePath("run1")});
    user.click("addFolder");
    QVERIFY(user.text("elementTitle").startsWith("w[1]"));
    user.clickRow("comparedFiles", "run1");
    user.click("makeReference");
    QVERIFY(user.rows("element").first().contains("run1"));
}

void CaseTest::exportsEachFormat() {
    Driver user;
    user.find<QSpinBox>("naturalRuns").setValue(1);
    user.runScript(halfWritten);
    const auto exportAs = [&](const QString& suffix, const QStringList& toggles = {}) {
        bool warned = false;
        user.willMeet("QDialog", [&](QDialog& dialog) {
            for (const QString& name : QStringList(suffix) + toggles)
                dialog.findChild<QAbstractButton*>(name)->click();
            warned = dialog.findChild<QLabel*>("privacyWarning")->isVisible();
            dialog.accept();
        });
        QFile::remove(user.folder.filePath("report" + suffix));
        user.willChoose({user.folder.filePath("report")});
        user.trigger("export");
        if (!user.text("writing").startsWith("Writing"))
            throw std::runtime_error("the export was not left to a worker");
        user.settle();
        return std::pair(readFile(user.folder.filePath("report" + suffix)), warned);
    };
    QVERIFY(exportAs(".html", {"findRecipe"}).first.contains("memory that was never written"));
    QVERIFY(exportAs(".md").first.contains("np.empty((2, 3)"));
    QCOMPARE(QJsonDocument::fromJson(exportAs(".json").first.toUtf8()).object().value("verdict"), "diverges");
    const auto [junit, junitWarned] = exportAs(".xml");
    QVERIFY(junit.contains("<failure") && !junitWarned);
    const auto [discreet, warned] = exportAs(".csv");
    QVERIFY(warned && discreet.contains("baseline") && !discreet.contains("natural"));
    QVERIFY(user.notices.filter("may be private").isEmpty());
    QVERIFY(exportAs(".csv", {"omitNatural"}).first.contains("natural"));

    user.willAnswer("Leave those runs out");
    user.drop({saveCaseOf(user)});
    QVERIFY(!user.rows("runs").isEmpty() && user.rows("runs").filter("natural").isEmpty());
    bool wouldRun = true;
    user.willMeet("QDialog", [&](QDialog& dialog) {
        wouldRun = dialog.findChild<QAbstractButton*>("findRecipe")->isChecked();
        dialog.reject();
    });
    user.trigger("export");
    QVERIFY2(!wouldRun, "exporting a case from a file must not run its code unasked");
}

void CaseTest::comparesInterpreters() {
    Driver user;
    // Two real interpreters, of which the script treats one as having the fix.
    runPython("import venv; venv.create('fixed', system_site_packages=True, symlinks=True)", user.folder.path());
    user.openScript("import sys\nprint('out', (np.zeros if sys.prefix.endswith('fixed') else np.empty)(2))\n");
    user.trigger("compareVersions");
    user.settle();
    for (const QString& python : {user.folder.filePath("fixed/bin/python"), user.scriptPath}) {
        user.willChoose({python});
        user.click("addPython");
    }
    user.click("runVersions");
    const QString row = user.rows("versions").value(0);
    QVERIFY2(row.startsWith("affected (uninitialized) | → clean | cannot run | "), qPrintable(row));
    QVERIFY(row.contains("changes from affected (uninitialized) to clean"));
    user.willChoose({user.folder.filePath("table.json")});
    user.click("exportVersions");
    QVERIFY(
        QJsonDocument::fromJson(readFile(user.folder.filePath("table.json")).toUtf8()).object().contains("versions"));

    user.clickRow("versions", "affected");
    QVERIFY(user.rows("findings").first().startsWith("out: uninitialized"));
    QVERIFY(user.find<QPlainTextEdit>("source").toPlainText().contains("sys.prefix"));
}

void CaseTest::asksBeforeDownloadingTorch() {
    Driver user;
    // Stands in for the installer, so that the test needs no network.
    writeFile(user.folder.filePath("micromamba"), R"sh(#!/bin/sh
case "$*" in *--dry-run*) echo '{"actions": {"FETCH": [{"size": 321000000}]}}'; exit;; esac
touch "$0.installed"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && ln -s /bin/true "$2/bin/python"
)sh");
    QFile::setPermissions(user.folder.filePath("micromamba"), QFile::ReadOwner | QFile::ExeOwner);
    user.trigger("compareVersions");
    user.settle();
    const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
    qputenv("PATH", user.folder.path().toUtf8() + ":" + qgetenv("PATH"));
    auto& version = user.find<QLineEdit>("torchVersion");
    version.setText("latest");
    user.click("getTorch");
    QVERIFY(user.text("versionsStatus").contains("`latest` is no version of torch"));

    version.setText("2.1");
    user.click("getTorch");
    QVERIFY2(user.notices.join(' ').contains("321 MB"), qPrintable(user.text("versionsStatus")));
    QVERIFY(!QFile::exists(user.folder.filePath("micromamba.installed")));
    user.willAnswer("Download it");
    user.click("getTorch");
    QVERIFY(QFile::exists(user.folder.filePath("micromamba.installed")));
    QVERIFY(user.rows("versionPythons").last().startsWith("torch 2.1:"));
}

} // namespace sleuth
