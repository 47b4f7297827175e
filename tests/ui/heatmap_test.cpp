#include "core/base/files.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/histogram_view.h"
#include "ui/heatmap/shade_style.h"

#include <QAbstractButton>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>
#include <QTest>

namespace sleuth {
namespace {

QColor fillOf(Shade shade) {
    return styleOf(shade, {}, QGuiApplication::palette()).fill;
}

} // namespace

void HeatmapTest::showsEachLayer() {
    Driver user;
    user.runScript(halfWritten);
    user.clickRow("runs", "memory filled with NaN");
    QCOMPARE(user.description("heatmapLegend"), "uninitialized; no finding");
    QCOMPARE(user.colourOf(4), fillOf(shadeOf(Cause::Uninitialized)));
    QCOMPARE(user.colourOf(1), fillOf(Shade::NoFinding));

    user.choose("layer", "Runs that differ");
    QVERIFY(user.colourOf(4) != fillOf(Shade::Same));
    QCOMPARE(user.colourOf(1), fillOf(Shade::Same));

    user.choose("layer", "Values");
    QCOMPARE(user.description("heatmapLegend"), "0 to 4; NaN; has a finding");
    QCOMPARE(user.colourOf(2), barColour({}, 1));
    QCOMPARE(user.colourOf(4), fillOf(Shade::NotANumber));
    user.press(Qt::Key_N);
    QCOMPARE(user.description("heatmapLegend"), "1 to 4; NaN; has a finding");
    auto& high = user.find<QLineEdit>("high");
    high.selectAll();
    QTest::keyClicks(&high, "3");
    QTest::keyClick(&high, Qt::Key_Return);
    user.settle();
    QCOMPARE(user.description("heatmapLegend"), "1 to 3; NaN; above the range; has a finding");

    user.choose("layer", "Difference");
    user.choose("metric", "Bits");
    QCOMPARE(user.plot().heatmap().picture->layer().text(4), "32");

    user.choose("layer", "Side by side");
    QVERIFY(user.text("referenceHeatmapCaption").contains("baseline"));
    QVERIFY(user.text("heatmapCaption").contains("memory filled with NaN"));
    const double fitted = user.plot("referenceHeatmap").camera().rows().cellSize;
    user.press(Qt::Key_Plus);
    QVERIFY(user.plot().camera().rows().cellSize > fitted);
    QCOMPARE(user.plot("referenceHeatmap").camera().rows().cellSize, user.plot().camera().rows().cellSize);
    user.press(Qt::Key_X);
    QVERIFY(user.text("heatmapCaption").contains("baseline"));

    user.trigger("copyImage");
    QVERIFY(QGuiApplication::clipboard()->image().width() > 2 * user.plot().width());
}

void HeatmapTest::narrowsTheRangeAndPeeksAtTheReference() {
    Driver user;
    user.runScript(halfWritten);
    user.clickRow("runs", "memory filled with NaN");
    user.choose("layer", "Values");
    QCOMPARE(user.description("histogram"), "Finite from 1 to 4; 3 NaN");
    auto& histogram = user.find<HistogramView>("histogram");
    const QRect bars = histogram.bars();
    QTest::mousePress(&histogram, Qt::LeftButton, {}, bars.topLeft());
    QTest::mouseRelease(&histogram, Qt::LeftButton, {}, bars.topLeft() + QPoint(bars.width() * 3 / 4, 0));
    user.settle();
    QCOMPARE(user.description("histogram"), "Finite from 1 to 4; 3 NaN, 1 above the range");
    QCOMPARE(user.colourOf(2), fillOf(Shade::AboveRange));

    user.plot().setFocus();
    QTest::keyPress(&user.plot(), Qt::Key_Shift);
    user.settle();
    QVERIFY(user.text("heatmapCaption").contains("baseline"));
    QCOMPARE(user.colourOf(4), barColour({}, 0));
    QTest::keyRelease(&user.plot(), Qt::Key_Shift);
    user.settle();
    QCOMPARE(user.colourOf(4), fillOf(Shade::NotANumber));
}

void HeatmapTest::goesToAnIndexAndSavesThePicture() {
    Driver user;
    user.runScript(halfWritten);
    QString secondPrompt;
    user.willMeet("QInputDialog", [&](QDialog& first) {
        static_cast<QInputDialog&>(first).setTextValue("2, 0");
        user.willMeet("QInputDialog", [&](QDialog& second) {
            secondPrompt = static_cast<QInputDialog&>(second).labelText();
            static_cast<QInputDialog&>(second).setTextValue("[0, -1]");
            second.accept();
        });
        first.accept();
    });
    user.trigger("goToIndex");
    user.settle();
    QCOMPARE(secondPrompt, "That is no element of 2x3:");
    QVERIFY(user.text("elementTitle").startsWith("out[0, 2]"));

    user.willChoose({user.folder.filePath("map.png")});
    user.trigger("saveImage");
    user.settle();
    QVERIFY(QImage(user.folder.filePath("map.png")).height() > user.plot().height());
}

void HeatmapTest::showsTheDistanceFromTheExpectedAnswer() {
    Driver user;
    runPython("np.savez('right.npz', out=[1 + 1e-9, 2, 5])", user.folder.path());
    user.openScript("print('out', np.array([1, 2, 4], np.float32))\nprint('other', np.ones(2))\n");
    user.willChoose({user.folder.filePath("right.npz")});
    user.find<QAbstractButton>("chooseExpected").click();
    user.runAndWait();
    QVERIFY(user.rows("findings").first().startsWith("out: wrong"));
    QCOMPARE(user.text("elementTitle"), "out[2] in every run: wrong; expected 5");
    user.choose("layer", "From expected");
    QCOMPARE(user.description("heatmapLegend"), "1 to 1 (log); as expected; has a finding");
    QCOMPARE(user.colourOf(0), fillOf(Shade::Same));
    QVERIFY(user.colourOf(2) != fillOf(Shade::Same));
    user.choose("metric", "Relative");
    QCOMPARE(user.plot().heatmap().picture->layer().text(2), "0.2");
    user.choose("metric", "ULP");
    QVERIFY(user.description("heatmap").contains("the expected answer is float64"));
    user.choose("layer", "Beside expected");
    QCOMPARE(user.plot("referenceHeatmap").heatmap().picture->layer().text(2), "5");
    user.clickRow("captures", "other");
    QCOMPARE(user.find<QComboBox>("layer").findText("From expected"), -1);

    writeFile(user.folder.filePath("right.npz"), "PK\3\4 cut off");
    user.runAndWait();
    QCOMPARE(user.text("verdictWord"), "Inconclusive");
    QVERIFY(user.text("verdictSentence").contains("right.npz"));

    writeFile(user.folder.filePath("right.txt"), "out tensor([1.0001, 2., 4.])\n");
    user.find<QLineEdit>("expected").setText("out=" + user.folder.filePath("right.txt"));
    for (const auto& [typed, verdict] :
         {std::pair("", "Inconclusive"), {"lots", "Inconclusive"}, {"0.001", "Stable"}}) {
        user.find<QLineEdit>("expectedAtol").setText(typed);
        user.runAndWait();
        QCOMPARE(user.text("verdictWord"), verdict);
        QCOMPARE(user.text("verdictSentence").contains("Options"), user.text("verdictWord") != "Stable");
    }
}

void HeatmapTest::followsOneElementAcrossRuns() {
    Driver user;
    user.find<QSpinBox>("naturalRuns").setValue(2);
    user.runScript(halfWritten);
    QVERIFY(!user.rows("runs").filter("natural").isEmpty());
    QVERIFY(user.rows("runs").filter("memory filled with NaN").first().endsWith("3 elements differ"));

    QTest::mouseClick(&user.plot(), Qt::LeftButton, {}, user.plot().pointOf(2).value_or(QPoint()));
    user.settle();
    QCOMPARE(user.text("elementTitle"), "out[0, 2] in every run: no finding");
    QCOMPARE(user.description("bits"), "sign 0 exponent 10000001 mantissa 00000000000000000000000");
    user.press(Qt::Key_Down);
    QCOMPARE(user.text("elementTitle"), "out[1, 2] in every run: uninitialized");
    user.clickRow("element", "≠ | 1.5365222e+16");
    user.click("unfoldBits");
    QVERIFY(user.text("readings").contains("“ZZZZZZZZ”; as a pointer: 0x5a5a5a5a5a5a5a5a"));
    QVERIFY(user.text("heatmapCaption").contains("memory filled with huge numbers"));
    user.press(Qt::Key_1);
    QVERIFY(user.text("heatmapCaption").contains("run 1 (baseline)"));
}

void HeatmapTest::findsALoneCellInALargeTensor() {
    Driver user;
    constexpr std::uint64_t bad = 1234 * 2000 + 777;
    user.runScript(
        QString("big = np.empty((2000, 2000), np.uint8)\nbig.flat[:%1] = 1\nbig.flat[%1 + 1:] = 1\n").arg(bad));
    const QPoint point = user.plot().pointOf(bad).value_or(QPoint());
    QTest::mouseClick(&user.plot(), Qt::LeftButton, {}, point - QPoint(60, 60));
    user.settle();
    QVERIFY(user.text("elementTitle").endsWith("no finding"));
    user.plot().drawFrame();
    const QImage around = user.plot().grab(QRect(point - QPoint(2, 2), QSize(5, 5))).toImage();
    bool visible = false;
    for (int pixel = 0; pixel < 25; ++pixel)
        visible |= around.pixelColor(pixel % 5, pixel / 5) == fillOf(shadeOf(Cause::Uninitialized));
    QVERIFY(visible);

    QTest::mouseClick(&user.plot(), Qt::LeftButton, {}, point);
    user.settle();
    QVERIFY(user.text("elementTitle").startsWith("big[1234, 777]"));
    user.press(Qt::Key_F3);
    QCOMPARE(user.colourOf(bad), fillOf(shadeOf(Cause::Uninitialized)));

    const QPoint centre = user.plot().pointOf(bad).value_or(QPoint());
    QTest::mousePress(&user.plot(), Qt::LeftButton, {}, centre);
    QTest::mouseMove(&user.plot(), centre + QPoint(80, 0));
    QTest::mouseRelease(&user.plot(), Qt::LeftButton, {}, centre + QPoint(80, 0));
    QVERIFY((user.plot().pointOf(bad).value_or(QPoint()) - centre - QPoint(80, 0)).manhattanLength() <= 1);
    user.press(Qt::Key_F);
    QCOMPARE(user.plot().pointOf(bad), point);
}

void HeatmapTest::slicesHighRanksAndCopesWithOddShapes() {
    Driver user;
    user.runScript("deep = np.empty((20, 2, 2, 2, 3), np.complex64)\n"
                   "deep[:13] = deep[14:] = 3 + 4j\n"
                   "print('deep', deep)\n"
                   "print('none', np.ones((0, 3)))\n"
                   "print('scalar', np.float16(2))\n"
                   "print('ragged', np.ones(1 + (np.empty(1)[0] != 0)))\n");
    QCOMPARE(user.find<QSpinBox>("slice0").value(), 13);
    QCOMPARE(user.description("heatmapLegend"), "uninitialized");
    user.press(Qt::Key_BracketRight);
    QCOMPARE(user.description("heatmapLegend"), "no finding");
    QVERIFY(user.text("heatmapCaption").startsWith("deep[14, :, :, :, :]"));
    user.choose("layer", "Values");
    user.choose("part", "Magnitude");
    QVERIFY(user.description("heatmapLegend").startsWith("0 to 5"));
    user.press(Qt::Key_F3);
    QCOMPARE(user.find<QSpinBox>("slice0").value(), 13);

    auto& axes = user.find<QMenu>("axes");
    emit axes.aboutToShow();
    axes.actions().first()->menu()->actions().first()->trigger();
    user.settle();
    QCOMPARE(user.plot().heatmap().picture->grid().titleOf(AxisPlace::On::Rows), "axes 0, 1, 3");

    user.clickRow("captures", "none");
    QVERIFY(user.description("heatmap").contains("it has no elements"));
    user.clickRow("captures", "scalar");
    QCOMPARE(user.description("bits"), "sign 0 exponent 10000 mantissa 0000000000");
    user.clickRow("captures", "ragged");
    QVERIFY(user.text("heatmapCaption").contains("its shape is 2"));
    user.choose("layer", "Difference");
    QVERIFY(user.description("heatmap").contains("cannot be paired"));
    user.choose("layer", "Cause");
    QVERIFY(user.text("heatmapCaption").contains("the shape or dtype depends on"));
}

void HeatmapTest::drawsSparseTensors() {
    if (!pythonHas("torch"))
        QSKIP("needs torch");
    Driver user;
    user.runScript("import torch\nvalues = torch.empty(2)\nvalues[0] = 1\n"
                   "print('s', torch.sparse_coo_tensor([[0, 700000], [1, 5]], values, (10**6, 10**6)))\n");
    user.clickRow("captures", "sparse_coo");
    QVERIFY(user.text("elementTitle").startsWith("s[700000, 5]"));
    user.choose("layer", "Values");
    user.press(Qt::Key_F3);
    QCOMPARE(user.colourOf(700'000'000'005), fillOf(Shade::NotANumber));
    user.press(Qt::Key_Right);
    QVERIFY(user.rows("element").first().contains("not stored"));
}

} // namespace sleuth
