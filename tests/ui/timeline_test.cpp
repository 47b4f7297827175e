#include "core/casefile/case_file.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/heatmap/shade_style.h"
#include "ui/timeline/chart_view.h"

#include <QPlainTextEdit>
#include <QTest>
#include <QTreeWidget>

namespace sleuth {
namespace {

int lineOnShow(const Driver& user) {
    return user.find<QPlainTextEdit>("source").textCursor().blockNumber() + 1;
}

void clickStep(Driver& user, std::uint32_t step) {
    auto& chart = user.find<ChartView>("timelineChart");
    QVERIFY(chart.visibleRegion().contains(chart.pointOf(step)));
    QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.pointOf(step));
    user.settle();
}

QString pathToCurrentStep(const Driver& user) {
    QStringList titles;
    for (const QTreeWidgetItem* item = user.find<QTreeWidget>("steps").currentItem(); item; item = item->parent())
        titles.prepend(item->text(0));
    return titles.join(" > ");
}

QString valueOnShow(const Driver& user, std::uint64_t element) {
    return QString::fromStdString(
        ElementReader(user.window.current().selection.report()->capture.value).textAt(element));
}

} // namespace

void TimelineTest::opensWhereANanIsBornAndFetchesAnyOtherStep() {
    if (!pythonHas("torch"))
        QSKIP("needs torch");
    Driver user;
    user.runScript("import torch\n"
                   "class Cool(torch.nn.Module):\n"
                   "    def forward(self, x, heat):\n"
                   "        return x / heat\n"
                   "net = torch.nn.ModuleDict({'cool': Cool()})\n"
                   "w = torch.ones(2, 3, requires_grad=True)\n"
                   "for step in range(9):\n"
                   "    loss = net['cool'](w * 4, 8 - step).sum()\n"
                   "    loss.backward()\n"
                   "print(loss.item())\n");
    QCOMPARE(user.text("verdictWord"), "NaN or inf");
    const QString sentence = user.text("timelineSentence");
    QVERIFY2(sentence.contains(QRegularExpression("begins with aten::div in .*[Cc]ool at repro.py:5, iteration 8")),
             qPrintable(sentence));
    QVERIFY2(pathToCurrentStep(user).contains(QRegularExpression("^Iteration 8 > Forward > .*[Cc]ool > div$")),
             qPrintable(pathToCurrentStep(user)));
    QVERIFY(user.find<QTreeWidget>("steps").isVisible());
    QVERIFY(user.text("heatmapTitle").startsWith("aten::div"));
    QCOMPARE(user.colourOf(4), styleOf(shadeOf(Cause::NonFinite), {}, {}).fill);
    QCOMPARE(lineOnShow(user), 5);

    user.trigger("previousStep");
    user.settle();
    QVERIFY(user.text("timelineSentence").endsWith("at repro.py:9, iteration 8. It is finite."));
    QCOMPARE(lineOnShow(user), 9);

    // The case keeps nothing from this far back, so it takes a run.
    const StepIndex& steps = *user.window.current().stepBrowser.steps();
    std::uint32_t firstDivision = 0;
    while (steps.labelOf(firstDivision).name != "aten::div")
        ++firstDivision;
    QVERIFY(std::ranges::count(steps.timeline().kept, firstDivision, &StepValues::step) == 0);
    clickStep(user, firstDivision);
    QCOMPARE(valueOnShow(user, 0), "0.5");
    QVERIFY(pathToCurrentStep(user).startsWith("Iteration 0"));
    user.trigger("nextBadStep");
    user.settle();
    QCOMPARE(valueOnShow(user, 0), "inf");
}

void TimelineTest::playsTheSpreadAndKeepsItsStartInASavedCase() {
    Driver user;
    user.runScript("row = np.empty(4)\n"
                   "row[1:] = 1\n"
                   "grid = np.outer(row, row)\n"
                   "for turn in range(60):\n"
                   "    idle = np.full(2, turn)\n"
                   "every = grid @ grid\n"
                   "print('every', every)\n");
    QVERIFY(user.text("heatmapTitle").startsWith("row"));
    std::vector<std::uint64_t> badElements;
    const Selection& selection = user.window.current().selection;
    connect(&selection, &Selection::changed, &user.window, [&] {
        if (selection.step() && selection.report())
            badElements.push_back(selection.suspects().count());
    });
    user.trigger("playTimeline");
    user.waitUntil([&] { return !user.window.current().stepBrowser.isPlaying(); });
    user.settle();
    QCOMPARE(badElements, (std::vector<std::uint64_t>{4, 1, 7, 16}));
    QCOMPARE(lineOnShow(user), 7);
    user.clickRow("findings", "uninitialized");
    QVERIFY(!selection.step());

    const QString path = user.folder.filePath("spread.sleuth");
    saveCase(*selection.found(), path.toStdString());
    user.window.open({.scenario = path.toStdString()});
    user.settle();
    clickStep(user, 2);
    QCOMPARE(selection.suspects().count(), 7U);
    clickStep(user, user.window.current().stepBrowser.steps()->size() - 2);
    QVERIFY(user.description("heatmap").contains("Run it again"));
}

void TimelineTest::leadsUpToACrash() {
    Driver user;
    user.runScript("import ctypes\n"
                   "sizes = np.array([5, 6])\n"
                   "address = sizes * 2\n"
                   "ctypes.string_at(int(address[0]))\n");
    QVERIFY2(user.text("timelineSentence").contains("at repro.py:5, after 2 steps"),
             qPrintable(user.text("timelineSentence")));
    user.trigger("firstBadStep");
    QVERIFY(user.description("heatmap").contains("crashed"));
    user.trigger("previousStep");
    user.settle();
    QCOMPARE(valueOnShow(user, 1), "12");
    QCOMPARE(lineOnShow(user), 4);
}

} // namespace sleuth
