// Each side's module against the inspector's: what one writes, the other reads.

#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/machine.h"
#include "core/launch/prepare.h"
#include "core/launch/run_folder.h"

#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

namespace sleuth {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::Pair;

/// Runs lines of Python that have the agent's side of the wire, and a run's folder.
RunFolder::Result afterPython(const std::string& lines, const Conditions& conditions = {}) {
    const auto workspace = std::make_shared<Workspace>();
    writeFile(workspace->blobFolder() / "two", "\x05\x07");
    const RunFolder folder(workspace, 1, conditions);
    const std::string opening = "import sys; sys.path.insert(0, sys.argv[1]); folder = sys.argv[2]\n"
                                "from _tensorsleuth.wire import channel, conditions, events\n"
                                "channel.open_in(folder)\n";
    const Command command{
        {findProgram("python3").value(), "-B", "-c", opening + lines, dataFolder() / "python", folder.path()}};
    RunFolder::Result result = folder.read(runCommand(command, 60, {}));
    EXPECT_TRUE(result.run.outcome.finished()) << result.run.standardError;
    return result;
}

TEST(Wire, CarriesEveryEventOfTheAgent) {
    const auto [run, milestones] = afterPython(R"python(
import types
unsent = {name for name, each in vars(events).items()
          if isinstance(each, types.FunctionType) and each.__module__ == events.__name__}
sys.setprofile(lambda frame, *_: unsent.discard(frame.f_code.co_name))
array = {"dtype": "uint8", "width": 1, "shape": [2], "digest": "two", "undefined": ""}
value = {"shape": [2], "layout": "strided", "device": "cuda", "values": array, "parts": {"mask": array}}
at = ("a/../b.py", 3)
events.started(17)
events.process(18)
events.written_by_import("/cache", 5)
events.capture("caf\u00e9\n", "module", value, at, repeats=True, storage=2**63, title="cafe", rank=1,
               is_number=True, labels={"column": "x", "rows": array})
events.answer("caf\u00e9\n", value, 0.5, 2)
events.omission("big", "saved", "too large")
events.use("rng", 2, "a generator", [("f", "b.py", 3, True)])
events.deviation("aten::sum", at, False, dtype="float32", width=4, distance=float("inf"), largest=2, scale=3,
                 unrepeatable=True, device="cuda")
events.miscompilation(1, "", "it differs")
events.miscompilation(1, "Inductor", "it is wrong", at, "add", is_users=True, script="import torch")
events.compiled_sighting("random")
events.compiled_unchecked("it talks")
events.compilation_switched_off()
events.tag_seen(9)
events.source_file(4, "b.py")
events.output_call("numpy.add", ("b.py", 5), masked=True, contiguous=False)
events.block_call("empty", masked=False)
events.warning("careful")
events.note("noted")
events.library("torch", "2.6")
events.fact("torch build", "MKL")
events.canary("NumPy", True)
events.cpu_level(is_obeyed=False)
events.standard_input_read()
for name, reach in (("cuda", "everything"), ("xpu", "everything"), ("xpu", "unshown"), ("xpu", "empty tensors")):
    events.device(name, reach)
events.unpoisoned_pool("JAX")
events.unvaried_pool("XLA")
events.test_begun("first")
events.test_ended("first", "failed", "assert 0", at)
events.test_begun("second")
assert events.progress_of_tests() == ({"first", "second"}, "second")
events.ended("raised", "KeyError", "'x'", at)
events.leftovers_captured()
assert not unsent, unsent
)python");
    const SourceLine at{"b.py", 3};
    EXPECT_EQ(run.processId, 17);
    EXPECT_THAT(run.processIds, ElementsAre(17, 18));
    EXPECT_THAT(milestones.writtenByImports, ElementsAre(Pair("/cache", 5)));
    ASSERT_EQ(run.captures.size(), 1);
    const Capture& capture = run.captures[0];
    EXPECT_EQ(std::tie(capture.name, capture.role, capture.at, capture.repeatsEarlier, capture.device, capture.storage),
              std::tuple("caf\u00e9\n", Role::ModuleState, at, true, "cuda", std::uint64_t{1} << 63));
    EXPECT_EQ(ElementReader(capture.value).textAt(1), "7");
    EXPECT_TRUE(capture.value.parts.contains("mask"));
    EXPECT_EQ(std::tie(capture.title, capture.rank, capture.isNumber), std::tuple("cafe", 1, true));
    EXPECT_EQ(elementText(capture, 1), "row 7, column x");
    EXPECT_EQ(capture.expected.value().tolerance.value().relative, 0.5);
    EXPECT_EQ(capture.expected.value().tolerance.value().absolute, 2);
    EXPECT_THAT(run.omissions, ElementsAre(FieldsAre("big", Role::Saved, "too large")));
    EXPECT_THAT(run.uses, ElementsAre(Pair(Cause::Rng, ElementsAre(2))));
    EXPECT_THAT(run.useReports,
                ElementsAre(Pair(2, FieldsAre("a generator", ElementsAre(FieldsAre("f", "b.py", 3, "", true))))));
    EXPECT_THAT(run.deviations,
                ElementsAre(FieldsAre("aten::sum", at, false, testing::_, HUGE_VAL, 2, 3, true, "cuda")));
    EXPECT_THAT(
        run.compiled,
        FieldsAre(ElementsAre(Pair(1, FieldsAre("Inductor", "it is wrong", at, "add", true, false, "import torch"))),
                  false, true, false, ElementsAre("it talks"), true));
    EXPECT_THAT(run.heap.tagsSeen, ElementsAre(9));
    EXPECT_THAT(run.heap.sourceFiles, ElementsAre(Pair(4, "b.py")));
    EXPECT_THAT(run.heap.outputCalls, ElementsAre(FieldsAre("numpy.add", SourceLine{"b.py", 5}, true, false)));
    EXPECT_THAT(run.heap.blockCalls, ElementsAre(FieldsAre("empty", false)));
    EXPECT_THAT(run.warnings, ElementsAre("careful"));
    EXPECT_EQ(run.notes.size(), 1);
    EXPECT_THAT(run.libraries, ElementsAre(Pair("torch", "2.6")));
    EXPECT_THAT(run.facts, ElementsAre(Pair("torch build", "MKL")));
    EXPECT_THAT(run.canaries, ElementsAre(Pair("NumPy", true)));
    EXPECT_EQ(run.obeysCpuLevel, false);
    EXPECT_TRUE(run.readStandardInput);
    EXPECT_THAT(run.devices, ElementsAre(Pair("cuda", Reach::Everything), Pair("xpu", Reach::Unshown)));
    EXPECT_THAT(run.unpoisonedPools, ElementsAre("JAX"));
    EXPECT_THAT(run.unvariedPools, ElementsAre("XLA"));
    EXPECT_THAT(run.tests, ElementsAre(Pair("first", FieldsAre("failed", "assert 0", at, false))));
    EXPECT_EQ(milestones.runningTest, "second");
    EXPECT_THAT(milestones.ended.value(), FieldsAre(Outcome::Kind::Raised, "KeyError", "'x'", at));
    EXPECT_TRUE(milestones.leftoversCaptured);
}

TEST(Wire, CarriesConditionsWithTheKeysThatTheAgentDeclares) {
    const Instruments instruments{.selection = heap::Selection{.sites = {5, 6}},
                                  .variedUses = VariedUses{Cause::Clock, 2},
                                  .stepWatch = StepWatch{StepWatch::Of::Audit,
                                                         true,
                                                         8,
                                                         true,
                                                         {{"b.py", 4}},
                                                         {{"mm", 7, "head", StepLabel::Phase::Backward, 2, 64}},
                                                         true},
                                  .outputWatch = OutputWatch{{"b.py", 3}},
                                  .cut = Cut{1, 2, 3},
                                  .takesTurns = true,
                                  .compileCheck = CompileCheck::CutOut};
    const auto result = afterPython(R"python(
given = conditions.read_conditions(folder)
for kind, part in ((conditions.Conditions, given), (conditions.StepWatch, given["step_watch"]),
                   (conditions.OutputWatch, given["output_watch"]), (conditions.Cut, given["cut"]),
                   (conditions.VariedUses, given["varied_uses"])):
    assert set(part) == set(kind.__annotations__), part
print(given.pop("levels")["threads"], *given.items())
)python",
                                    Conditions().with(Cause::Threads, 3).with(instruments));
    EXPECT_EQ(result.run.standardOutput,
              "3 ('canary', None) ('compile_check', 'cut-out') "
              "('cut', {'captures': 3, 'error_lines': 2, 'output_lines': 1}) ('is_pinned', True) "
              "('output_watch', {'clear_at': ['b.py', 3]}) ('selected_sites', [5, 6]) "
              "('step_watch', {'ends_after_wanted': True, 'finds_non_finite': True, 'keeps_values': True, "
              "'mended_lines': [['b.py', 4]], 'of': 'audit', "
              "'stop_at': 8, 'wanted': [{'line': 7, 'module': 'head', 'most_elements': 64, 'name': 'mm', 'phase': "
              "'backward', 'turn': 2}]}) ('takes_turns', True) ('varied_uses', {'cause': 'clock', 'level': 2})\n");
}

TEST(Wire, CarriesTheEventsOfTheProbe) {
    Environment environment;
    const auto runner = prepareScenario({"guest", NATIVE_GUEST, {"--every-event"}}, {}, environment, {}).runner;
    const auto run = runner->run(1, Conditions().with(Cause::Uninitialized, Fill::Nan), 60, {});
    EXPECT_TRUE(run.outcome.finished());
    EXPECT_NE(run.processId, 0);
    EXPECT_THAT(run.libraries, ElementsAre(Pair("oneDNN", "1.2.3")));
    EXPECT_THAT(run.canaries, testing::Contains(Pair("malloc", true)));
    EXPECT_THAT(run.omissions, ElementsAre(FieldsAre("null", Role::Probed, "its data pointer is null")));
    ASSERT_EQ(run.captures.size(), 1);
    const Capture& capture = run.captures[0];
    EXPECT_EQ(capture.name, "\"caf\u00e9\"??");
    EXPECT_THAT(capture.at.file, testing::EndsWith("guest.cpp"));
    EXPECT_EQ(ElementReader(capture.value).textAt(0), "5");
    EXPECT_EQ(ElementReader(capture.expected.value().value).textAt(0), "6");
    EXPECT_EQ(capture.expected.value().tolerance.value().relative, 0.5);
}

TEST(Wire, NamesADamagedLineAndDropsOneThatWasCutShort) {
    std::istringstream events("{\"event\": \"canary\"}\n{\"event\": \"started\", \"process\": 5}\n{\"event\": \"end");
    sleuth::Run run;
    EXPECT_FALSE(readEvents(events, nullptr, run).ended);
    EXPECT_EQ(run.processId, 5);
    EXPECT_THAT(run.omissions, ElementsAre(testing::Field(&Omission::name, "a damaged record")));
}

} // namespace
} // namespace sleuth
