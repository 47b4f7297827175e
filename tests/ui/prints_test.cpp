#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/prints/print_text.h"
#include "ui/window/interpreter_box.h"

#include <QLabel>
#include <QScrollBar>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QTableWidget>
#include <QTest>

namespace sleuth {
namespace {

void clickTab(Driver& user, int tab) {
    QTabBar* bar = user.find<QTabWidget>("views").tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
    user.settle();
}

void enter(Driver& user, const QString& field, const QString& text) {
    auto& box = user.find<QSpinBox>(field);
    box.selectAll();
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
    user.settle();
}

PrintText& pane(const Driver& user, const QString& printer) {
    return user.find<PrintText>("print " + printer);
}

bool isInView(const PrintText& text, std::uint64_t element) {
    return QRectF(text.viewport()->rect()).contains(text.areaOf(element).center());
}

} // namespace

void PrintsTest::picksBothWaysAndScrollsTogether() {
    Driver user;
    user.runScript("out = np.empty((300, 4), np.float32)\nout[:150] = out[151:] = 1 / 3\nprint('out', out)\n");
    clickTab(user, 1);
    QVERIFY(user.text("losses NumPy").contains("It hides 4 of the 4 elements with a finding, such as [150, 0]."));
    QVERIFY(user.text("losses NumPy").contains("differ, and print the same."));
    QCOMPARE(user.text("picked NumPy"), "[150, 0] hidden by the ellipsis");
    QVERIFY(isInView(pane(user, "Exact"), 600));
    QVERIFY(user.description("printsKey").contains("differs in run"));

    pane(user, "NumPy").verticalScrollBar()->setValue(0);
    QTest::mouseClick(pane(user, "NumPy").viewport(), Qt::LeftButton, {},
                      pane(user, "NumPy").areaOf(5).center().toPoint());
    QCOMPARE(user.text("picked NumPy"), "[1, 1] exact");
    QVERIFY(isInView(pane(user, "Exact"), 5));

    clickTab(user, 0);
    user.press(Qt::Key_Right);
    clickTab(user, 1);
    QCOMPARE(user.text("picked Exact"), "[1, 2] exact");

    enter(user, "threshold", "5000");
    enter(user, "precision", "2");
    enter(user, "lineWidth", "30");
    QVERIFY(user.text("losses NumPy").startsWith("rounded: 1196"));
    pane(user, "NumPy").verticalScrollBar()->setValue(200);
    QCOMPARE(pane(user, "NumPy").firstInView(), 800);
    QCOMPARE(pane(user, "Exact").firstInView(), 800);
    QVERIFY(pane(user, "Exact").verticalScrollBar()->value() > 200);
}

void PrintsTest::opensACellOfTheSweep() {
    if (!pythonHas("torch"))
        QSKIP("needs torch");
    Driver user;
    user.window.open({.scenario = "dtype-sweep", .python = systemPython});
    user.runAndWait();
    auto& grid = user.find<QTableWidget>("printsOverview");
    QVERIFY(grid.isVisible());
    QCOMPARE(grid.verticalHeaderItem(0)->text() + " " + grid.horizontalHeaderItem(5)->text(), "int64 1e+10");
    QCOMPARE(grid.item(0, 5)->text(), "=##==");
    QVERIFY(user.description("overviewKey").contains("imaginary part dropped"));
    QCOMPARE(user.description("overviewPrinters"), "PyTorch eager; TorchScript; libtorch C++; NumPy; Exact");
    QVERIFY2(user.text("overviewNews").contains(QRegularExpression("TorchScript.* imaginary parts")),
             qPrintable(user.text("overviewNews")));

    QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, grid.visualItemRect(grid.item(0, 5)).center());
    user.settle();
    QVERIFY(pane(user, "TorchScript").isVisible());
    QVERIFY(pane(user, "TorchScript").toPlainText().contains("1.0000e+10"));
    QCOMPARE(user.text("picked TorchScript"), "[0, 0] integer digits lost");

    // A further interpreter, here one that cannot be started, gets its own column of each printer.
    auto& further = static_cast<InterpreterBox&>(user.find<QComboBox>("furtherPython"));
    further.setPython(user.folder.filePath("absent"));
    emit further.activated(further.currentIndex());
    user.trigger("printer cpp");
    user.settle();
    QCOMPARE(user.text("printsFailures").count("missing: there is no interpreter"), 3);
    QVERIFY(!user.window.findChild<PrintText*>("print libtorch C++") && pane(user, "TorchScript").isVisible());
}

void PrintsTest::namesABrokenInvariantAndDrawsAPattern() {
    if (!pythonHas("torch"))
        QSKIP("needs torch");
    Driver user;
    user.runScript("import torch\nfine = torch.eye(3).to_sparse_csr()\nbad = torch.eye(3).to_sparse_csr()\n"
                   "bad.crow_indices()[3] = 0\n");
    clickTab(user, 1);
    user.clickRow("captures", "fine");
    QVERIFY(user.text("printsCaption").endsWith("Its invariants hold."));
    QVERIFY(user.text("printsFailures").contains("NumPy has no sparse arrays"));
    const QImage pattern = user.find<QWidget>("sparsePattern").grab().toImage().scaled(3, 3);
    QVERIFY(pattern.pixel(0, 0) == pattern.pixel(2, 2) && pattern.pixel(0, 0) != pattern.pixel(2, 0));
    user.clickRow("captures", "bad");
    QVERIFY(user.text("printsCaption").endsWith("crow_indices ends in 0, not in nnz, which is 3."));
    QVERIFY(!user.find<QWidget>("sparsePattern").isVisible());
}

} // namespace sleuth
