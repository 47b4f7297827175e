#include "core/base/files.h"
#include "core/hunt/hunt_file.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/hunt/hunt_runner.h"
#include "ui/hunt/mark_style.h"
#include "ui/support/theme.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAction>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScopeGuard>
#include <QTableView>
#include <QTest>

namespace sleuth {
namespace {

constexpr int manyOperators = 700;
constexpr int rowOfHit = 650;

/// Its first rows have the states that are neither quiet nor a hit. The hit's script needs only NumPy.
Hunt largeHunt() {
    Hunt hunt{.python = systemPython, .torchVersion = "1.0", .leftOut = {{"empty", "its result is <undefined>"}}};
    for (const char* dtype : {"float32", "int64"})
        for (int number = 0; number < manyOperators; ++number)
            hunt.cells.push_back(
                {.op = "op" + std::to_string(1000 + number), .dtype = dtype, .done = true, .tested = 3});
    hunt.cells[0].done = false;
    hunt.cells[1].tested = hunt.cells[2].tested = 0;
    hunt.cells[2].problem = "its samples raise";
    hunt.cells[3].doubts = {{{.op = "op1003", .dtype = "float32", .mode = "forward"}, "<b>it did not repeat"}};
    hunt.cells[rowOfHit].hits = {addHit(hunt, {.origin = "a block of its own",
                                               .call = {.op = "op1650", .dtype = "float32", .mode = "forward"},
                                               .effect = "`out` depends on memory that was never written.",
                                               .script = "import numpy as np\nprint('out', np.empty(3))\n"})};
    hunt.cells.erase(hunt.cells.begin() + manyOperators);
    return hunt;
}

QString saveAsJson(const Driver& user, const Hunt& hunt) {
    writeFile(user.folder.filePath("merged.json"), QString::fromStdString(huntJson(hunt)));
    return user.folder.filePath("merged.json");
}

QString cellText(const Driver& user) {
    return user.find<QPlainTextEdit>("huntCell").toPlainText();
}

void fillIn(const Driver& user, const QString& field, const QString& text) {
    user.find<QLineEdit>(field).setText(text);
}

void goToHunt(Driver& user) {
    user.window.open({.python = systemPython});
    user.trigger("hunt");
}

} // namespace

void HuntTest::findsARealBugAndOpensItAsACase() {
    if (!hasTorch("1.13"))
        QSKIP("the bug is in torch 1.13");
    Driver user;
    goToHunt(user);
    auto& table = user.find<QTableView>("huntCells");
    const QAbstractItemModelTester tester(table.model());
    fillIn(user, "huntOperators", "linalg.lstsq, add, abs");
    fillIn(user, "huntSkipped", "abs");
    fillIn(user, "huntDtypes", "float32");
    user.click("huntEdgeCases");
    user.trigger("startHunt");
    user.settle();
    QCOMPARE(user.text("huntWord"), "Found");
    QCOMPARE(user.rows("huntCells").mid(0, 2), QStringList({"=", "U"}));
    QVERIFY(user.rows("huntHits").first().contains(": uninitialized\nlinalg.lstsq"));
    QCOMPARE(user.rows("huntLeftOut"), QStringList{"abs\nit was to be skipped"});
    QVERIFY(!user.find<QAction>("resumeHunt").isEnabled());
    const QString script = user.find<QPlainTextEdit>("huntScript").toPlainText();
    QVERIFY(script.contains("lstsq"));

    const QPoint hit = table.visualRect(table.model()->index(1, 0)).center();
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, hit);
    QTest::mouseDClick(table.viewport(), Qt::LeftButton, {}, hit);
    user.settle();
    QCOMPARE(user.text("verdictWord"), "Diverges");
    QCOMPARE(user.find<QPlainTextEdit>("source").toPlainText(), script);
    QVERIFY(user.window.current().script.path().startsWith(HuntRunner::home()));
    user.trigger("hunt");
    QCOMPARE(user.text("huntWord"), "Found");
    QCOMPARE(user.notices, QStringList());
}

void HuntTest::goesOnBehindACaseAndResumesAfterAStop() {
    if (!pythonHas("torch"))
        QSKIP("there is no torch");
    Driver user;
    writeFile(user.folder.filePath("my_calls.py"), R"py(import functools, os, time, torch
def broken(x):
    return torch.empty_like(x)
def slow(x):
    time.sleep(0 if os.path.exists(__file__ + ".hurry") else 1)
    return x + 1
def calls(dtype):
    for function in [broken] + 200 * [slow]:
        yield functools.partial(function, torch.ones(2, dtype=dtype))
)py");
    goToHunt(user);
    const QAbstractItemModelTester tester(user.find<QTableView>("huntCells").model());
    user.willChoose({user.folder.filePath("my_calls.py")});
    user.click("chooseHuntCalls");
    user.click("huntEdgeCases");
    user.trigger("run");
    user.waitUntil([&] { return user.window.idle() || user.rows("huntCells").contains("U"); });
    QCOMPARE(user.rows("huntCells"), QStringList({"U", "·"}));
    QVERIFY2(user.text("huntProgress").contains(" left. "), qPrintable(user.text("huntProgress")));
    user.find<QAbstractButton>("openHit").click();
    user.waitUntil([&] { return user.window.current().concluded() != nullptr; });
    QCOMPARE(user.text("verdictWord"), "Diverges");
    QCOMPARE(user.text("huntStatus"), "Hunting: 1 of 2 pairs, 1 hit");
    user.trigger("hunt");
    QCOMPARE(user.text("huntWord"), "Hunting");
    const QString folderName = user.text("huntFolder").section('/', -1);
    user.window.close();
    user.settle();

    Driver later;
    later.clickRow("recentFiles", folderName + "\n");
    QCOMPARE(later.rows("huntCells"), QStringList({"U", "·"}));
    QCOMPARE(later.find<QLineEdit>("huntCalls").text(), user.folder.filePath("my_calls.py"));
    later.trigger("resumeHunt");
    later.trigger("stop");
    later.settle();
    QCOMPARE(later.text("huntRemark"), "");
    writeFile(user.folder.filePath("my_calls.py.hurry"), "");
    later.click("resumeHunt");
    QCOMPARE(later.rows("huntCells"), QStringList({"U", "="}));
    QCOMPARE(user.notices + later.notices, QStringList());
}

void HuntTest::showsEveryStateAndLosesNoHitAmongManyRows() {
    Driver user;
    auto& table = user.find<QTableView>("huntCells");
    const QAbstractItemModelTester tester(table.model());
    user.drop({saveAsJson(user, largeHunt())});
    QCOMPARE(user.rows("huntCells").mid(0, 5), QStringList({"· | ", "∅ | =", "! | =", "? | =", "= | ="}));
    QVERIFY(user.description("huntLegend").contains("untested; pending; quiet"));
    QVERIFY(user.rows("huntDoubts").first().endsWith("<b>it did not repeat"));
    QCOMPARE(user.rows("huntUntested"), QStringList{"op1002 in float32\nits samples raise"});
    QCOMPARE(user.rows("huntLeftOut"), QStringList{"empty\nits result is <undefined>"});
    auto& overview = user.find<QWidget>("huntOverview");
    const auto restore = qScopeGuard([] { applyTheme(Theme::System); });
    for (const Theme theme : {Theme::Light, Theme::Dark}) {
        applyTheme(theme);
        user.settle();
        const QImage cells = table.viewport()->grab().toImage();
        QSet<QRgb> colours{cells.pixel(table.visualRect(table.model()->index(0, 1)).center())};
        for (int row = 0; row < 5; ++row)
            colours << cells.pixel(table.visualRect(table.model()->index(row, 0)).topLeft() + QPoint(4, 4));
        QCOMPARE(colours.size(), 6);
        QCOMPARE(countPixels(cells, shadeOf(Cause::Uninitialized)), 0);
        QVERIFY(countPixels(overview.grab().toImage(), shadeOf(Cause::Uninitialized)) > 100);
    }
    QTest::mouseClick(&overview, Qt::LeftButton, {}, {20, overview.height() * rowOfHit / manyOperators});
    QVERIFY(countPixels(table.viewport()->grab().toImage(), shadeOf(Cause::Uninitialized)) > 100);

    table.setFocus();
    QTest::keyClick(&table, Qt::Key_F3, Qt::ShiftModifier);
    QVERIFY2(cellText(user).contains("a block of its own"), qPrintable(cellText(user)));
    user.click("huntOnlyFindings");
    QCOMPARE(user.rows("huntCells"), QStringList({"? | =", "U | ="}));
    QVERIFY(cellText(user).startsWith("op1650 in float32: uninitialized"));
    QTest::keyClick(&table, Qt::Key_Up);
    QVERIFY(cellText(user).endsWith("<b>it did not repeat"));
    QTest::mouseMove(table.viewport(), table.visualRect(table.model()->index(1, 1)).center());
    QTRY_VERIFY(cellText(user).startsWith("op1650 in int64: quiet"));
    fillIn(user, "huntFilter", "P16");
    QCOMPARE(user.rows("huntCells"), QStringList{"U | ="});
}

void HuntTest::asksBeforeRunningAStrangersHit() {
    Driver user;
    const Hunt hunt = largeHunt();
    const std::filesystem::path folder = user.folder.path().toStdString();
    saveHunt(hunt, folder);
    const QString script = QString::fromStdString(scriptPath(folder, hunt.hits[0]));
    QVERIFY(QFile::remove(script));
    user.drop({user.folder.path()});
    user.click("openHit");
    QVERIFY(user.notices.value(0).contains(script + " with " + systemPython));
    QCOMPARE(user.text("huntWord"), "Found");
    user.willAnswer("Only open it");
    user.click("openHit");
    QCOMPARE(user.text("verdictWord"), "Not run yet");
    QCOMPARE(readFile(script).toStdString(), hunt.hits[0].script);

    // One from another machine, and without a folder.
    Hunt foreign = hunt;
    foreign.python = "/nowhere/python";
    foreign.hits[0].script = "import numpy as np\nprint('other', np.empty(2))\n";
    user.willChoose({saveAsJson(user, foreign)});
    user.trigger("openHunt");
    user.settle();
    user.choose("python", "Automatic");
    user.click("resumeHunt");
    QVERIFY(user.notices.last().contains("Choose one that has torch 1.0"));
    user.choose("python", systemPython);
    user.willAnswer("Run it");
    QTest::keyClick(&user.find<QListWidget>("huntHits"), Qt::Key_Return);
    user.settle();
    QVERIFY(user.rows("findings").value(0).startsWith("other: uninitialized"));
    QCOMPARE(readFile(script).toStdString(), hunt.hits[0].script);

    const QString picture = user.folder.filePath("out.png");
    QCOMPARE(QProcess::execute(GUI_PROGRAM, {user.folder.path(), "--screenshot", picture}), 0);
    QVERIFY(countPixels(QImage(picture), shadeOf(Cause::OutOfBounds)) > 50); // The hunt's legend.
}

void HuntTest::saysWhyThereIsNoHunt() {
    Driver user;
    writeFile(user.folder.filePath("other.json"), "{\"verdict\": \"stable\"}");
    user.drop({user.folder.filePath("other.json")});
    QCOMPARE(user.text("huntWord"), "No hunt");
    QVERIFY2(user.text("huntSentence").contains("other.json"), qPrintable(user.text("huntSentence")));

    user.window.open({.python = "/nowhere/<b>python"});
    user.trigger("hunt");
    user.runAndWait();
    QCOMPARE(user.text("huntWord"), "No hunt");
    QVERIFY2(user.text("huntSentence").contains("/nowhere/<b>python"), qPrintable(user.text("huntSentence")));
    QVERIFY(!user.text("huntSentence").contains("--"));
    QVERIFY(user.find<QAction>("startHunt").isEnabled());
}

} // namespace sleuth
