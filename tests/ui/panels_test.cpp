#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/shade_style.h"
#include "ui/source/code_view.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QTabWidget>
#include <QTest>
#include <QToolTip>
#include <QTreeWidget>

namespace sleuth {
namespace {

/// "net <1 of 2> {weight <source>, bias}".
QString outlineOf(const QAbstractItemModel& model, const QModelIndex& parent = {}) {
    QStringList parts;
    for (int row = 0; row < model.rowCount(parent); ++row) {
        const QModelIndex index = model.index(row, 0, parent);
        const QString standing = index.siblingAtColumn(model.columnCount() - 1).data().toString();
        parts << index.data().toString() + (standing.isEmpty() ? "" : " <" + standing + ">") +
                     (model.hasChildren(index) ? " {" + outlineOf(model, index) + "}" : "");
    }
    return parts.join(", ");
}

/// "▶4 ▷7".
QString marksIn(const Driver& user) {
    QStringList marks;
    for (const Place& mark : user.find<CodeView>("source").marks())
        marks << (mark.guilty ? "▶" : "▷") + QString::number(mark.at.line);
    return marks.join(' ');
}

int cursorLineIn(const Driver& user) {
    const auto& source = user.find<CodeView>("source");
    return source.isVisible() ? source.textCursor().blockNumber() + 1 : 0;
}

void openDetailTab(Driver& user, const QString& title) {
    auto& tabs = user.find<QTabWidget>("tabs");
    for (int tab = 0; tab < tabs.count(); ++tab)
        if (tabs.tabText(tab) == title)
            tabs.setCurrentIndex(tab);
    user.settle();
}

QString tipAt(QWidget& widget, QPoint point) {
    QHelpEvent event(QEvent::ToolTip, point, widget.mapToGlobal(point));
    QCoreApplication::sendEvent(&widget, &event);
    return QToolTip::text();
}

} // namespace

void PanelsTest::showsCapturesAsATreeWithTheSourceApart() {
    Driver user;
    user.runScript("net = {'first': {'w': np.ones(2), 'b': np.ones(2)}, 'last': {'w': np.empty(2), 'b': np.ones(2)}}\n"
                   "print('out', net['last']['w'] + 1)\n");
    auto& tree = user.find<QTreeView>("captures");
    QCOMPARE(outlineOf(*tree.model()),
             "net <1 of 4> {['last'] <1 of 2> {['w'] <source>, ['b']}, ['first'] {['w'], ['b']}}, out <affected>");
    const QModelIndex leaf = tree.model()->index(1, 0, tree.model()->index(1, 0, tree.model()->index(0, 0)));
    tree.setCurrentIndex(leaf);
    user.settle();
    QVERIFY(user.text("elementTitle").startsWith("net['first']['b'][0]"));
    user.clickRow("captures", "net");
    QVERIFY(!tree.isExpanded(tree.model()->index(0, 0)) && tree.selectionModel()->isSelected(leaf));
    const QAbstractItemModelTester tester(tree.model());
    user.find<QLineEdit>("captureFilter").setText("['w']");
    QCOMPARE(outlineOf(*tree.model()), "net <1 of 2> {['last']['w'] <source>, ['first']['w']}");
}

void PanelsTest::tellsWorkersApart() {
    Driver user;
    user.runScript("import multiprocessing\n"
                   "def work(): print('part', np.empty(2))\n"
                   "print('part', np.ones(2))\n"
                   "worker = multiprocessing.get_context('fork').Process(target=work)\n"
                   "worker.start()\n"
                   "worker.join()\n");
    const QString outline = outlineOf(*user.find<QTreeView>("captures").model());
    QVERIFY2(outline.startsWith("worker 1 <1 of 1> {part <") && outline.endsWith("main process {part}"),
             qPrintable(outline));
    QVERIFY2(user.text("elementTitle").contains("of worker 1"), qPrintable(user.text("elementTitle")));
}

void PanelsTest::labelsTheRowsAndColumnOfADataFrame() {
    if (!pythonHas("pandas"))
        QSKIP("needs pandas");
    Driver user;
    user.runScript("import pandas as pd\nrain = np.empty(3)\nrain[:2] = 1\n"
                   "print(pd.DataFrame({'rain': rain}, index=['Oslo', 'Bern', 'Rome']))\n");
    user.find<QLineEdit>("captureFilter").setText("['rain']");
    user.clickRow("captures", "['rain']");
    QVERIFY2(user.text("elementTitle").contains("row 'Rome', column 'rain'"), qPrintable(user.text("elementTitle")));
    user.plot().drawFrame();
    QCOMPARE(user.plot().axisLabels(), (QStringList{"row", "'Oslo'", "'Bern'", "'Rome'", "column 'rain'"}));
    QVERIFY(user.plot().camera().columns().cellSize > user.plot().camera().rows().cellSize);
    QVERIFY(tipAt(user.plot(), user.plot().pointOf(1).value_or(QPoint())).contains("row 'Bern', column 'rain'"));
}

void PanelsTest::showsEqualRunsOnce() {
    Driver user;
    user.runScript("print('steady', np.ones(2))\n" + QString(halfWritten));
    QVERIFY(user.rows("runs").first().endsWith("\nreference"));
    QVERIFY(user.rows("runs").last().endsWith("\n3 elements differ"));
    user.clickRow("captures", "steady");
    QCOMPARE(user.rows("runs").size(), 1);
    QCOMPARE(user.rows("element").size(), 1);

    auto& strip = user.find<QListWidget>("runs");
    QVERIFY(strip.height() < 5 * strip.fontMetrics().height());
    QVERIFY(strip.item(0)->toolTip().contains("unwritten memory holds zeros"));
    QContextMenuEvent rightClick(QContextMenuEvent::Mouse, {9, 9}, strip.mapToGlobal(QPoint(9, 9)));
    QCoreApplication::sendEvent(strip.viewport(), &rightClick);
    QAction* lastRun = user.find<QMenu>("runsOfTile").actions().last();
    const QString label = lastRun->text().section(' ', 1);
    lastRun->trigger();
    user.settle();
    QVERIFY(!label.startsWith("run 1 ") && user.text("heatmapCaption").contains(label));
}

void PanelsTest::countsMarkedCellsCopiesAValueAndUnfoldsItsBits() {
    Driver user;
    user.runScript(halfWritten);
    user.clickRow("runs", "huge numbers");
    QCOMPARE(user.text("elementPlace"), "1 of 3 marked cells");
    user.press(Qt::Key_F3);
    QCOMPARE(user.text("elementPlace"), "2 of 3 marked cells");
    user.press(Qt::Key_C, Qt::ControlModifier);
    QCOMPARE(QGuiApplication::clipboard()->text(), "1.5365222e+16");
    user.press(Qt::Key_Up);
    user.click("copyValueButton");
    QCOMPARE(QGuiApplication::clipboard()->text(), "2");

    QVERIFY(!user.find<QWidget>("bits").isVisible());
    QCOMPARE(user.text("readings"), "");
    user.click("unfoldBits");
    QVERIFY(user.find<QWidget>("bits").isVisible());
    QVERIFY(user.text("readings").startsWith("In hex: 40000000"));
    const int line = user.window.fontMetrics().height();
    for (const QWidget* pane : {user.find<QWidget>("element").parentWidget(), &user.find<QWidget>("tabs")}) {
        const QSize least = pane->minimumSizeHint();
        QVERIFY2(least.width() <= 16 * line && least.height() <= 15 * line,
                 qPrintable(QString("%1x%2").arg(least.width()).arg(least.height())));
    }
}

void PanelsTest::marksASyntaxErrorOrACrashAndNoInnocentLine() {
    Driver user;
    user.runScript("print('x', np.ones(2))\nif True print(2)\nprint('y')\n");
    QCOMPARE(marksIn(user), "▶3");
    QCOMPARE(cursorLineIn(user), 3);
    QVERIFY(user.text("place").contains("SyntaxError"));

    user.runScript("print('x', np.ones(2))\nimport ctypes\nctypes.string_at(8)\nprint('y')\n");
    QCOMPARE(marksIn(user), "▶4");
    QCOMPARE(cursorLineIn(user), 4);
    QVERIFY(user.text("place").contains("SIGSEGV"));

    user.runScript("print('x', np.ones(2))\ndef fail():\n    return {}['key']\nfail()\n");
    QCOMPARE(marksIn(user), "▶4");
}

void PanelsTest::followsANamedLineFromTheOutputAndTheOrigin() {
    Driver user;
    user.runScript("def make():\n    return np.empty(2)\nprint(make())\nimport traceback\ntraceback.print_stack()\n");
    openDetailTab(user, "Output");
    auto& output = user.find<QPlainTextEdit>("output");
    QVERIFY2(output.find("repro.py\", line 6"), qPrintable(output.toPlainText()));
    QTextCursor inLink = output.textCursor();
    inLink.setPosition(inLink.selectionEnd() - 3);
    output.setTextCursor(inLink);
    QTest::mouseClick(output.viewport(), Qt::LeftButton, {}, output.cursorRect().center());
    QCOMPARE(cursorLineIn(user), 6);

    openDetailTab(user, "Origin");
    auto& trace = user.find<QTreeWidget>("origin");
    const QModelIndex where = trace.model()->index(trace.topLevelItemCount() - 1, 1);
    QCOMPARE(where.data().toString(), "repro.py:3");
    trace.scrollTo(where);
    QTest::mouseClick(trace.viewport(), Qt::LeftButton, {}, trace.visualRect(where).center());
    QCOMPARE(cursorLineIn(user), 3);
}

void PanelsTest::findsTextAndIndents() {
    Driver user;
    user.openScript("total = 0\nprint(TOTAL)\nprint(total)\n");
    auto& source = user.find<CodeView>("source");
    source.setFocus();
    source.moveCursor(QTextCursor::Start);
    QTest::keyClick(&source, Qt::Key_F, Qt::ControlModifier);
    auto& field = user.find<QLineEdit>("findText");
    QVERIFY(field.hasFocus());
    QTest::keyClicks(&field, "total");
    QTest::keyClick(&field, Qt::Key_Return);
    QCOMPARE(user.text("findCount") + " " + source.textCursor().selectedText(), "2 of 3 TOTAL");
    for (int press = 0; press < 2; ++press)
        QTest::keyClick(&field, Qt::Key_Return, Qt::ShiftModifier);
    QCOMPARE(user.text("findCount"), "3 of 3");
    QTest::keyClicks(&field, "s");
    QCOMPARE(user.text("findCount"), "no match");
    QTest::keyClick(&field, Qt::Key_Escape);
    QVERIFY(!field.isVisible() && source.hasFocus());

    source.selectAll();
    for (const char* line : {"def f():", "if x:", "return 1", "y"}) {
        QTest::keyClicks(&source, line);
        QTest::keyClick(&source, Qt::Key_Return);
    }
    QTest::keyClick(&source, Qt::Key_Backspace);
    QCOMPARE(source.toPlainText(), "def f():\n    if x:\n        return 1\n    y\n");
    source.selectAll();
    QTest::keyClick(&source, Qt::Key_Backtab);
    QCOMPARE(source.toPlainText(), "def f():\nif x:\n    return 1\ny\n");
}

void PanelsTest::coloursALoneCellAsTheLegendDoes() {
    Driver user;
    user.runScript("big = np.empty((900, 900), np.uint8)\nbig.flat[:400400] = 1\nbig.flat[400401:] = 1\n");
    user.choose("layer", "Cause");
    user.plot().setPicked(std::nullopt);
    user.plot().drawFrame();
    const QPoint lone = user.plot().pointOf(400400).value_or(QPoint());
    const QImage around = user.plot().grab(QRect(lone - QPoint(20, 20), QSize(40, 40))).toImage();
    const int coloured = countPixels(around, shadeOf(Cause::Uninitialized));
    QVERIFY2(coloured > 40, qPrintable(QString::number(coloured)));

    auto& legend = user.find<QWidget>("heatmapLegend");
    QVERIFY(tipAt(legend, {12, 5}).contains("memory that was never written"));
    const QImage neutral = swatchIcon(Shade::NoFinding, legend.palette()).pixmap(16, 16).toImage();
    QCOMPARE(neutral.pixelColor(2, 2).alpha(), 0);
}

} // namespace sleuth
