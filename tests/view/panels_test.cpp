#include "core/present/heatmap/colours.h"
#include "core/present/heatmap/heatmap.h"
#include "core/present/words/capture_tree.h"
#include "core/present/words/indentation.h"
#include "core/present/words/line_links.h"
#include "core/present/words/memcheck_trace.h"
#include "core/present/words/places.h"
#include "core/present/words/run_groups.h"
#include "core/prints/overview.h"
#include "tests/view/values.h"

#include <gtest/gtest.h>

namespace sleuth {
namespace {

Case caseOfCaptures(const std::vector<std::string>& names) {
    Case found;
    for (const std::string& name : names)
        found.captures.push_back({{.name = name, .value = floats({0})}});
    return found;
}

std::string outlineOf(const CaptureTree& tree, std::size_t node = 0) {
    std::string text;
    for (const std::size_t child : tree[node].children) {
        const std::string standing = standingOf(tree[child]);
        text += (text.empty() ? "" : ", ") + tree[child].label + (standing.empty() ? "" : " <" + standing + ">");
        if (!tree[child].children.empty())
            text += " {" + outlineOf(tree, child) + "}";
    }
    return text;
}

std::string outlineOf(const Case& found) {
    std::vector<const CaptureReport*> reports(found.captures.size());
    std::ranges::transform(found.captures, reports.begin(), [](const CaptureReport& report) { return &report; });
    return outlineOf(captureTreeOf(found, reports));
}

RunPtr runHolding(int number, float value, Outcome outcome = {}) {
    const auto run = std::make_shared<sleuth::Run>();
    run->number = number;
    run->conditions = Conditions().with(Cause::Threads, number);
    run->outcome = std::move(outcome);
    run->add({.name = "x", .value = floats({value})});
    return run;
}

TEST(CaptureTree, GroupsByModuleKeyAndTurnButLeavesExpressionsWhole) {
    EXPECT_EQ(outlineOf(caseOfCaptures({"net.layers.0.weight", "net.layers.0.bias", "net.layers.1.weight", "net.sum()",
                                        "saved['state']['a.b']", "saved['state']['c']", "loss", "loss#2"})),
              "net.layers {0 {weight, bias}, 1.weight}, net.sum(), saved['state'] {['a.b'], ['c']}, "
              "loss {1st time, 2nd time}");
}

TEST(CaptureTree, PutsTheSourceFirstAndApartFromWhatItAffects) {
    Case found = caseOfCaptures({"fine", "loss", "net.bias", "net.weight"});
    const auto origin = std::make_shared<Origin>(Origin{.source = "net.weight"});
    for (const std::size_t capture : {1U, 3U})
        found.captures[capture].findings.push_back({.cause = Cause::Uninitialized, .origin = origin});
    EXPECT_EQ(outlineOf(found), "net <1 of 2> {weight <source>, bias}, loss <affected>, fine");
}

TEST(CaptureTree, TellsRanksAndWorkersApart) {
    Case found = caseOfCaptures({"x", "x#2", "x#3"});
    found.captures[1].capture.worker = 1;
    found.captures[2].capture.rank = 1;
    EXPECT_EQ(outlineOf(found), "main process {x}, worker 1 {x}, rank 1 {x}");
}

TEST(RunGroups, JoinEqualResultsAndKeepAFailureApart) {
    const Outcome raised{Outcome::Kind::Raised, "KeyError"};
    const std::vector runs{runHolding(1, 0), runHolding(2, 7), runHolding(3, 0),
                           runHolding(4, 0), runHolding(5, 0), runHolding(6, 0, raised)};
    const ResultOfInterest result{.capture = "x"};
    const std::vector<RunGroup> groups = groupRuns(runs, result);
    ASSERT_EQ(groups.size(), 3U);
    EXPECT_EQ(runsTitle(groups[0], 9), "Runs 1, 3–5");
    EXPECT_EQ(describeRuns(groups[1]), "Run 2: 2 threads");
    EXPECT_EQ(describeResult(*runs[1], *runs[0], result, 1), "1 element differs");
    EXPECT_EQ(describeResult(*runs[5], *runs[0], result, 0), "raised KeyError");
    EXPECT_EQ(groupRuns(runs, result, {{runs[3], runHolding(9, 0)}}), groups);
}

TEST(MarkedCells, AreCountedUpToThePickedOne) {
    const ElementSet marked{{2, 4}, {9, 10}};
    EXPECT_EQ(placeAmongSuspects(marked, 3), "2 of 3 marked cells");
    EXPECT_EQ(placeAmongSuspects(marked, 5), "3 marked cells");
    EXPECT_EQ(placeAmongSuspects({}, 5), "");
}

TEST(LineLinks, NameOnlyLinesOfOneOfTheUsersFiles) {
    const std::vector<std::string> files{"/p/repro.py", "/p/a/util.py", "/p/b/util.py"};
    std::vector<SourceLine> lines;
    for (const LineLink& link : findLineLinks(
             R"(repro.py:4, my_repro.py:5, util.py:6, b/util.py:7, "/lib/repro.py", line 8, "/p/repro.py", line 9)",
             files))
        lines.push_back(link.at);
    EXPECT_EQ(lines, (std::vector<SourceLine>{{files[0], 4}, {files[2], 7}, {files[0], 9}}));
}

TEST(Places, MarkWhatKeptAScriptFromRunning) {
    Case found{.scenario = {.path = "/p/a.cpp"}};
    found.details = "/p/a.cpp:2:1: warning: unused\n/p/a.cpp:5:3: error: 'x' was not declared\n";
    const std::vector<Place> compiled = placesToMark(found, nullptr, nullptr, nullptr);
    ASSERT_EQ(compiled.size(), 1U);
    EXPECT_EQ(compiled[0].at.line, 5);
    EXPECT_EQ(compiled[0].tag, "error: 'x' was not declared");

    found.details = "  File \"/p (1)/n.ipynb#cell2\", line 3\n    if 1 f()\n         ^\nSyntaxError: invalid syntax\n";
    const std::vector<Place> parsed = placesToMark(found, nullptr, nullptr, nullptr);
    ASSERT_EQ(parsed.size(), 1U);
    EXPECT_EQ(parsed[0].at, (SourceLine{"/p (1)/n.ipynb#cell2", 3}));
    EXPECT_EQ(parsed[0].tag, "SyntaxError: invalid syntax");
}

TEST(Places, BlameAFailingLineOnlyIfItFailsByItself) {
    const CaptureReport bystander{{.name = "x", .role = Role::Printed, .at = {"a.py", 2}}};
    const auto blamed = [&](const Outcome& ofBaseline, const Outcome& shown) {
        const std::vector<Place> places =
            placesToMark({.runs = {runHolding(1, 0, ofBaseline)}}, nullptr, &bystander, runHolding(2, 0, shown).get());
        EXPECT_EQ(places.size(), 1U);
        return places.at(0).guilty ? places[0].at.line : 0;
    };
    const Outcome crash{Outcome::Kind::Crashed, "SIGSEGV", "", {"a.py", 4}};
    const Outcome timeout{Outcome::Kind::TimedOut, "1 s", "", {"a.py", 4}};
    EXPECT_EQ(blamed(crash, crash), 4);
    EXPECT_EQ(blamed({}, crash), 0);
    EXPECT_EQ(blamed(timeout, timeout), 0);
}

TEST(Indentation, FollowsBlocksAndIgnoresComments) {
    EXPECT_EQ(indentAfter("    for x in y:  # why", true), "        ");
    EXPECT_EQ(indentAfter("    x = '#'  # so:", true), "    ");
    EXPECT_EQ(indentAfter("        return x", true), "    ");
    EXPECT_EQ(indentAfter("\tif (x) {", false), "\t\t");
}

TEST(Shades, AreExplainedAndNanIsFarFromEveryColourOfTheBars) {
    for (auto number = static_cast<int>(Shade::NotStored); number <= static_cast<int>(Shade::NotANumber); ++number) {
        const auto shade = static_cast<Shade>(number);
        EXPECT_EQ(explainShade(shade).empty(), isStep(shade)) << number;
    }
    const Colour nan = lookOf(Shade::NotANumber, {}).fill.value_or(0);
    for (const Scale& scale : {Scale(), Scale::spanning(-1, 1)}) {
        for (int percent = 0; percent <= 100; ++percent) {
            const Colour onBar = colourOnBar(scale, percent / 100.0);
            int distance = 0;
            for (const int shift : {0, 8, 16})
                distance += std::abs(static_cast<int>(nan >> shift & 0xFF) - static_cast<int>(onBar >> shift & 0xFF));
            EXPECT_GT(distance, 150) << percent;
        }
    }
}

TEST(MemcheckTrace, LeadsWithTheScriptsLineAndFoldsTheInterpreter) {
    Case found = caseOfCaptures({"out"});
    found.captures[0].capture.role = Role::Printed;
    found.captures[0].capture.at = {"/p/a.py", 5};
    const auto origin = std::make_shared<Origin>(Origin{.culprit = Culprit{{"/p/a.py", 3}}});
    found.captures[0].findings.push_back({.cause = Cause::Uninitialized, .origin = origin});
    MemcheckEvidence& evidence = found.memcheck.emplace();
    evidence.captures["out"].undefined = {{0, 1}};
    MemcheckError& error = evidence.errors.emplace_back();
    error.kind = "InvalidRead";
    error.stack = Stack(30, {.function = "PyEval", .module = "/usr/bin/python3.11"});
    error.stack[0] = {.function = "kernel", .module = "libtorch.so"};
    evidence.errors.resize(41, {.kind = "UninitCondition", .captures = {"out"}});

    const std::vector<TraceRow> rows = memcheckTrace(found);
    ASSERT_EQ(rows.size(), 4U);
    EXPECT_EQ(rows[3].text, "40 uses of garbage outside your own code");
    EXPECT_EQ(rows[0].where + " " + rows[1].where, "a.py:3 a.py:5");
    const std::vector<TraceRow>& frames = rows[2].children.at(0).children;
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_EQ(frames[1].text, "29 frames of the interpreter");
    EXPECT_FALSE(frames[1].open);
}

TEST(PrintsOverview, SaysWhichPrintersFailOnWhat) {
    const Case found = caseOfCaptures({"a", "b"});
    std::vector<PrintSheet> sheets(2);
    for (std::size_t sheet = 0; sheet < sheets.size(); ++sheet) {
        sheets[sheet].subject.report = &found.captures[sheet];
        for (const char* printer : {"NumPy", "TorchScript"})
            sheets[sheet].columns.push_back({.print = {.printer = printer}});
    }
    EXPECT_TRUE(newsOf(sheets).at(0).starts_with("No print"));
    sheets[1].columns[1].print.printerFailed = true;
    EXPECT_EQ(newsOf(sheets), std::vector<std::string>{"TorchScript fails with an error in `b`."});
}

} // namespace
} // namespace sleuth
