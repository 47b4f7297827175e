// Measures what the window promises: frames that cost the same at any size, a GUI thread that never waits on a run,
// and a warm run that beats plain Python. Usage: bench_window [PYTHON]. Needs no display. Exits 1 on a miss.

#include "ui/heatmap/heatmap_plot.h"
#include "ui/timeline/step_tree.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QLabel>
#include <QProcess>
#include <QTemporaryDir>
#include <QTimer>
#include <QVBoxLayout>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <random>

using namespace sleuth;

namespace {

using Clock = std::chrono::steady_clock;

constexpr int frames = 96;
constexpr int repeats = 3;

double millisecondsSince(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Noise, so that no block is cheaper than another, with one suspect.
Heatmap noise(std::uint64_t side) {
    const Shape shape{side, side};
    std::vector<std::byte> bytes(side * side);
    std::minstd_rand random;
    for (std::byte& byte : bytes)
        byte = static_cast<std::byte>(random());
    const TensorValue value{.shape = shape, .values = {DType("uint8", 1), shape, Blob(std::move(bytes))}};
    const Grid grid(shape, defaultArrangement(shape));
    const Mark suspect{{{side * side / 2, side * side / 2 + 1}}, shadeOf(Cause::Uninitialized)};
    return {std::make_shared<const Picture>(grid, valueLayer(value, ComplexPart::Real, Scale::spanning(0, 255))),
            std::make_shared<const Picture>(grid, markLayer({suspect}, Shade::NoFinding))};
}

bool framesCostTheSame() {
    std::array<HeatmapPlot, 2> plots;
    for (std::size_t which = 0; which < plots.size(); ++which) {
        plots[which].resize(900, 700);
        plots[which].show();
        plots[which].setHeatmap(noise(which == 0 ? 1000 : 10'000));
    }
    QCoreApplication::processEvents();
    const auto pan = [](Camera& camera, int frame) {
        camera.panBy(frame % 32 < 16 ? -9 : 9, frame % 20 < 10 ? -7 : 7);
    };
    const std::vector<std::pair<const char*, std::function<void(Camera&, int)>>> moves{
        {"zoom", [](Camera& camera, int frame) { camera.zoomBy(std::exp2(frame % 32 < 16 ? 0.125 : -0.125)); }},
        {"pan", [&](Camera& camera, int frame) { frame == 0 ? camera.zoomBy(2) : pan(camera, frame); }},
        {"pan over values", [&](Camera& camera, int frame) {
             frame == 0 ? camera.reveal({500, 500}, 48) : pan(camera, frame);
         }}};
    double worst = 0;
    for (const auto& move : moves) {
        std::array<std::vector<double>, 2> times;
        // In turns, so that a busy machine slows both alike.
        for (int frame = 0; frame < frames; ++frame) {
            for (std::size_t which = 0; which < plots.size(); ++which) {
                const auto start = Clock::now();
                plots[which].moveCamera([&](Camera& camera) { move.second(camera, frame); });
                plots[which].drawFrame();
                times[which].push_back(millisecondsSince(start));
            }
        }
        worst = std::max(worst, median(times[1]) / median(times[0]));
        fmt::print("{:<16} {:5.1f} ms a frame on 10^6 elements, {:5.1f} ms on 10^8\n", move.first, median(times[0]),
                   median(times[1]));
    }
    fmt::print("frame ratio      {:.2f} at worst (goal: at most 2)\n", worst);
    return worst <= 2;
}

/// A model of 100 steps an iteration, in which every step differs from the middle on.
CasePtr longStory(std::uint32_t stepCount) {
    constexpr std::uint32_t stepsAnIteration = 100;
    Timeline timeline{.source = stepCount / 2, .watchedRun = 1, .referenceRun = 1};
    for (std::uint32_t label = 0; label < stepsAnIteration; ++label)
        timeline.labels.push_back({.name = "aten::mm",
                                   .module = fmt::format("net.layers.{}", label % 50 / 5),
                                   .phase = label < 50 ? StepLabel::Phase::Forward : StepLabel::Phase::Backward});
    std::vector<Timeline::Entry> entries;
    for (std::uint32_t step = 0; step < stepCount; ++step)
        entries.push_back({step % stepsAnIteration, step / stepsAnIteration, step >= timeline.source ? 1U : 0U, 0});
    timeline.setEntries(entries);
    const auto found = std::make_shared<Case>();
    const auto run = std::make_shared<Run>();
    run->number = 1;
    found->runs.push_back(run);
    found->findings.push_back(
        {.example = {run, run}, .origin = std::make_shared<const Origin>(Origin{.timeline = timeline})});
    return found;
}

/// A frame goes to another step, opens the tree there, and draws the tree and the chart.
bool timelineFramesCostTheSame() {
    std::array<CurrentCase, 2> cases;
    std::array<QWidget, 2> pages;
    for (std::size_t which = 0; which < cases.size(); ++which) {
        auto* layout = new QVBoxLayout(&pages[which]);
        layout->addWidget(new TimelinePanel(cases[which], pages[which]));
        layout->addWidget(new StepTree(cases[which].stepBrowser));
        pages[which].resize(1400, 500);
        pages[which].show();
        cases[which].selection.setCase(longStory(which == 0 ? 1000 : 1'000'000));
    }
    while (!LatestJob::allDone())
        QCoreApplication::processEvents();
    double worst = 0;
    for (const bool jumps : {false, true}) {
        std::array<std::vector<double>, 2> times;
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            for (std::size_t which = 0; which < cases.size(); ++which) {
                StepBrowser& browser = cases[which].stepBrowser;
                const auto start = Clock::now();
                browser.go(jumps ? browser.steps()->size() / frames * (frame * 37 % frames) : browser.position() + 1);
                pages[which].repaint();
                times[which].push_back(millisecondsSince(start));
            }
        }
        worst = std::max(worst, median(times[1]) / median(times[0]));
        fmt::print("{:<16} {:5.1f} ms a frame on 10^3 steps, {:5.1f} ms on 10^6\n",
                   jumps ? "jump in time" : "next step", median(times[0]), median(times[1]));
    }
    fmt::print("timeline ratio   {:.2f} at worst (goal: at most 2)\n", worst);
    return worst <= 2;
}

struct Timing {
    double memoryVerdict = 0;
    double longestPause = 0;
};

Timing timeRun(MainWindow& window) {
    const auto* word = window.findChild<QLabel*>("verdictWord");
    Timing timing;
    QEventLoop loop;
    QTimer ticker;
    const auto start = Clock::now();
    auto lastTick = start;
    QObject::connect(&ticker, &QTimer::timeout, [&] {
        timing.longestPause = std::max(timing.longestPause, millisecondsSince(std::exchange(lastTick, Clock::now())));
        if (timing.memoryVerdict == 0 && word->text() != "Running")
            timing.memoryVerdict = millisecondsSince(start);
        if (window.idle())
            loop.quit();
    });
    window.run();
    ticker.start(2);
    loop.exec();
    if (word->text() != "Diverges")
        throw std::runtime_error(window.findChild<QLabel*>("verdictSentence")->text().toStdString());
    return timing;
}

bool warmRunsBeatPython(const QString& python, const QTemporaryDir& folder) {
    QFile script(folder.filePath("small.py"));
    if (!script.open(QIODevice::WriteOnly))
        throw std::runtime_error("cannot write the script");
    script.write("import torch\nout = torch.empty(4, 4)\nout[:3] = 1\nprint('out', out @ torch.ones(4, 2))\n");
    script.close();
    MainWindow window;
    window.show();
    window.open({.scenario = script.fileName().toStdString(), .python = python.toStdString()});
    QCoreApplication::processEvents();
    const Timing cold = timeRun(window);
    double longestPause = cold.longestPause;
    std::vector<double> warm;
    std::vector<double> plain;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const Timing timing = timeRun(window);
        warm.push_back(timing.memoryVerdict);
        longestPause = std::max(longestPause, timing.longestPause);
        QProcess process;
        const auto start = Clock::now();
        process.start(python, {script.fileName()});
        process.waitForFinished(-1);
        plain.push_back(millisecondsSince(start));
    }
    fmt::print("memory verdict   {:.0f} ms cold, {:.0f} ms warm; plain Python {:.0f} ms\n", cold.memoryVerdict,
               median(warm), median(plain));
    fmt::print("warm ratio       {:.2f} (goal: under 1)\n", median(warm) / median(plain));
    fmt::print("longest pause    {:.0f} ms of the GUI thread, drawing included\n", longestPause);
    return median(warm) < median(plain);
}

} // namespace

int main(int count, char** arguments) {
    const QTemporaryDir folder;
    qputenv("XDG_CONFIG_HOME", folder.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(count, arguments);
    try {
        const bool frameGoalMet = framesCostTheSame();
        const bool timelineGoalMet = timelineFramesCostTheSame();
        const bool runGoalMet = warmRunsBeatPython(QApplication::arguments().value(1, "/usr/bin/python3"), folder);
        return frameGoalMet && timelineGoalMet && runGoalMet ? 0 : 1;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "bench_window: %s\n", failure.what());
        return 2;
    }
}
