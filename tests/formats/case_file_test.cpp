#include "core/base/files.h"
#include "core/casefile/case_file.h"
#include "core/casefile/load.h"
#include "core/engine/judge/judge.h"
#include "core/formats/zip_reader.h"
#include "core/model/catalogue.h"
#include "tests/formats/support.h"
#include "tests/units/tensors.h"

#include <sys/resource.h>

#include <csignal>

namespace sleuth {
namespace {

using testing::HasSubstr;

constexpr const char* notUtf8 = "caf\xE9 \xFF\xC0";

std::shared_ptr<Run> runOf(int number, const TensorValue& value) {
    auto run = std::make_shared<Run>();
    run->number = number;
    run->add({.name = "out", .role = Role::Printed, .at = {"repro.py", 4}, .value = value});
    return run;
}

Case caseOf(const TensorValue& value, const ElementSet& elements) {
    Case found{.verdict = Verdict::Diverges, .runs = {runOf(1, value), runOf(2, value)}};
    const Finding finding{.cause = Cause::Threads, .elements = elements, .example = {found.runs[0], found.runs[1]}};
    found.captures = {{.capture = found.runs[0]->captures[0], .findings = {finding}}};
    return found;
}

Case richCase() {
    Case found = caseOf(floats({1, 2, 3}), {{1, 3}});
    const auto run = runOf(7, floats({1, 5, 6}));
    run->conditions = Conditions{.process = Process::Fresh}
                          .with(Cause::Uninitialized, Fill::Nan)
                          .with(Cause::OutOfBounds, Fill::Random)
                          .with(Cause::UseAfterFree, Fill::LargeNegative)
                          .with(Cause::Rng, 4000000000)
                          .with(Cause::Threads, 3)
                          .with(Cause::HashSeed, 2)
                          .with(Cause::CpuFeatures, CpuLevel::Sse4)
                          .with({.jumpingClock = 1,
                                 .selection = heap::Selection{.sites = {3, 4}, .fenceOffset = -4},
                                 .stepWatch = StepWatch{StepWatch::Of::Audit, true, 9},
                                 .outputWatch = OutputWatch{{"a.py", 2}},
                                 .cut = Cut{1, 2, 3},
                                 .reusesBlocks = true});
    run->outcome = {Outcome::Kind::Raised, "KeyError", notUtf8, {"repro.py", 9}};
    run->standardOutput = std::string(5000, 'x') + notUtf8;
    run->standardError = std::string("a\0b", 3);
    run->omissions = {{"huge", Role::Saved, "too large"}};
    run->tests[notUtf8] = {"failed", "assert", {"test.py", 3}};
    run->heap.blockUses = {{1, UINT64_MAX, 3, 4, true}};
    run->heap.sourceFiles[1] = "repro.py";
    run->canaries["malloc"] = true;
    TensorValue sparse{{1ULL << 30, 1ULL << 30}, "sparse_coo", arrayOf<std::uint16_t>("bfloat16", {1}, {0x3F80})};
    sparse.parts["indices"] = arrayOf<std::int64_t>("int64", {2, 1}, {5, 6});
    sparse.values.undefinedBits = blobOf("\xFF\x01");
    run->add({.name = notUtf8,
              .value = sparse,
              .device = "cuda",
              .storage = 64,
              .expected = Expectation{floats({}), Tolerance{0.1, HUGE_VAL}}});
    found.runs.push_back(run);

    const Stack stack{{"f", "repro.py", 3, "libx.so", true}};
    const auto origin = std::make_shared<Origin>(Origin{.cause = Cause::OutOfBounds,
                                                        .allocated = {{"repro.py", 2}, "x = 1", "empty", stack, stack},
                                                        .offset = -44,
                                                        .culprit = Culprit{.faultIn = FaultIn::Library},
                                                        .trail = {true, "out", {{"add", {}, true, 2}}}});
    found.captures[0].findings[0].origin = origin;
    found.captures[0].noted = {{.cause = Cause::Rng, .missing = true, .example = {run, runOf(9, floats({0}))}}};
    found.findings = {{.in = RunFinding::In::Test, .example = {found.runs[0], run}, .origin = origin, .test = "t"}};
    const GarbageSource source{GarbageSource::Kind::FreedBlock, "Address", stack, stack};
    found.memcheck = {.state = MemcheckEvidence::State::Partial,
                      .captures = {{"out", {{{0, 2}}, {{1, 2}}, floats({-1, -1, 0}), {{source, {{0, 1}}}}, true}}},
                      .errors = {{"InvalidRead", "Invalid read", stack, source, {"out"}}}};
    found.scenario = {.name = "repro.py", .arguments = {notUtf8}, .isModule = true};
    found.environment.facts["cpu"] = "some";
    found.sources[notUtf8] = notUtf8;
    found.prints = {{"out", 7, "NumPy", "1.24", "[1. 5. 6.]", ""}};
    found.seedSweep = {30, {3, 17}};
    found.tested = {allCauses.begin(), allCauses.end()};
    found.seconds = 0.1;
    return found;
}

class CaseFile : public testing::Test {
protected:
    Case reopened(const Case& found) {
        saveCase(found, path);
        return loadCase(path);
    }

    std::string refusalOfSaved(const Case& found) {
        return refusalOf([&] { return reopened(found); });
    }

    std::string refusalOfEdited(const std::string& from, const std::string& to) {
        saveCase(richCase(), path);
        const ZipReader archive(mapFile(path));
        std::string manifest(textOf(archive.read(archive.names()[0]).view));
        return refusalOf([&] { return decodeCase(manifest.replace(manifest.find(from), from.size(), to), archive); });
    }

    ScratchFolder folder;
    std::filesystem::path path = folder / "case.sleuth";
};

TEST_F(CaseFile, KeepsRunsWithTheirTextAndBits) {
    const Case saved = richCase();
    const Case loaded = reopened(saved);
    ASSERT_EQ(loaded.runs.size(), 3);
    const sleuth::Run& run = *loaded.runs[2];
    EXPECT_EQ(run.number, 7);
    EXPECT_EQ(run.conditions, saved.runs[2]->conditions);
    EXPECT_TRUE(run.outcome.sameAs(saved.runs[2]->outcome));
    EXPECT_EQ(run.outcome.message, notUtf8);
    EXPECT_EQ(run.standardOutput, saved.runs[2]->standardOutput);
    EXPECT_EQ(run.standardError, saved.runs[2]->standardError);
    EXPECT_EQ(run.omissions.at(0).role, Role::Saved);
    EXPECT_EQ(run.tests.at(notUtf8).outcome, "failed");
    EXPECT_EQ(run.heap.blockUses.at(0).address, UINT64_MAX);
    EXPECT_EQ(run.heap.sourceFiles, saved.runs[2]->heap.sourceFiles);
    EXPECT_EQ(run.canaries, saved.runs[2]->canaries);
    const Capture* sparse = run.find(notUtf8);
    ASSERT_TRUE(sparse && sparse->expected);
    EXPECT_EQ(sparse->value, saved.runs[2]->captures[1].value);
    EXPECT_EQ(sparse->storage, 64);
    EXPECT_EQ(sparse->expected->tolerance, (Tolerance{0.1, HUGE_VAL}));
    EXPECT_EQ(run.find("out")->value, floats({1, 5, 6}));
    EXPECT_EQ(loaded.sources, saved.sources);
    EXPECT_EQ(loaded.scenario.arguments, saved.scenario.arguments);
    EXPECT_EQ(loaded.environment.facts, saved.environment.facts);
    EXPECT_EQ(loaded.prints.at(0).text, "[1. 5. 6.]");
    EXPECT_EQ(loaded.seedSweep->failing, saved.seedSweep->failing);
    EXPECT_EQ(loaded.tested, saved.tested);
    EXPECT_EQ(loaded.seconds, 0.1);
}

TEST_F(CaseFile, KeepsFindingsAndWhatTheyShare) {
    const Case saved = richCase();
    const Case loaded = reopened(saved);
    const Finding& finding = loaded.captures.at(0).findings.at(0);
    EXPECT_EQ(finding.elements, (ElementSet{{1, 3}}));
    EXPECT_EQ(finding.example.varied, loaded.runs[1]);
    EXPECT_EQ(loaded.findings.at(0).example.varied, loaded.runs[2]);
    EXPECT_EQ(loaded.captures[0].noted.at(0).example.varied->number, 9);
    ASSERT_EQ(finding.origin, loaded.findings[0].origin);
    EXPECT_EQ(finding.origin->offset, -44);
    EXPECT_EQ(finding.origin->bytes, std::nullopt);
    EXPECT_EQ(finding.origin->allocated.nativeStack, saved.findings[0].origin->allocated.nativeStack);
    EXPECT_EQ(finding.origin->trail.steps.at(0).badElements, 2);
    const Definedness& definedness = loaded.memcheck->captures.at("out");
    EXPECT_EQ(definedness.bits, floats({-1, -1, 0}));
    EXPECT_EQ(definedness.withinFills, (ElementSet{{1, 2}}));
    EXPECT_TRUE(definedness.sources.at(0).source.sameAs(saved.memcheck->errors[0].source));
}

TEST_F(CaseFile, KeepsAnyElementSet) {
    std::mt19937 random(1);
    const TensorValue vast{{1ULL << 62}, "sparse_coo", arrayOf<float>("float32", {0}, {})};
    for (int round = 0; round < 30; ++round) {
        const std::uint64_t longestStep = 1ULL << (1 + round);
        ElementSet elements;
        for (std::uint64_t count = random() % 2000, end = 0; count > 0; --count) {
            const std::uint64_t begin = end + random() % longestStep;
            elements.append({begin, end = begin + 1 + random() % longestStep});
        }
        EXPECT_EQ(reopened(caseOf(vast, elements)).captures.at(0).findings.at(0).elements, elements) << round;
    }
}

TEST_F(CaseFile, StoresEqualArraysOnceAndScatteredElementsAsBits) {
    std::mt19937 random(2);
    const std::size_t count = 1 << 18;
    ElementSet scattered;
    for (std::uint64_t word = 0; word < count / 64; ++word)
        scattered.appendWord(word, std::uint64_t{random()} << 32 | random());
    const Case saved = caseOf(floats(std::vector<float>(count, 2)), scattered);
    const Case loaded = reopened(saved);
    EXPECT_LT(std::filesystem::file_size(path), count * sizeof(float) + count / 8 + 4096);
    saveCase(richCase(), path);
    EXPECT_EQ(loaded.runs[1]->captures[0].value, saved.runs[1]->captures[0].value) << "it outlives its file";
}

TEST_F(CaseFile, KeepsACaseThatNeverRan) {
    EXPECT_EQ(reopened({.reason = quote("It does not compile."), .details = "error"}).details, "error");
    EXPECT_TRUE(isCaseFile(path));
    writeFile(path, "print(1)\n");
    EXPECT_FALSE(isCaseFile(path));
}

TEST_F(CaseFile, KeepsMessagesAndDoubts) {
    Case saved = caseOf(floats({1}), {{0, 1}});
    saved.doubts = {{Doubt::Kind::Unfinished, say("timed-out", notUtf8)}};
    saved.notes = {say("natural-runs-agree", 3), quote("a note")};
    saved.findings = {{.in = RunFinding::In::WrittenFile, .example = {saved.runs[0], saved.runs[1]}}};
    judge(saved);
    const Case loaded = reopened(saved);
    EXPECT_EQ(loaded.reason, saved.reason);
    EXPECT_EQ(notesOf(loaded), (std::vector{saved.notes[0], saved.notes[1], saved.doubts[0].why}));
    EXPECT_EQ(loaded.doubts.at(0).kind, Doubt::Kind::Unfinished);
    EXPECT_EQ(loaded.findings.at(0).in, RunFinding::In::WrittenFile);
}

TEST_F(CaseFile, ACaseWithOnlyASentenceKeepsItsVerdictWhenJudgedAgain) {
    Case loaded = reopened({.reason = quote("Every run crashed."), .runs = {runOf(1, floats({1}))}});
    EXPECT_TRUE(notesOf(loaded).empty());
    judge(loaded);
    EXPECT_EQ(loaded.verdict, Verdict::Inconclusive);
    EXPECT_EQ(sentenceOf(loaded.reason), "Every run crashed.");
    EXPECT_TRUE(notesOf(loaded).empty());
}

TEST_F(CaseFile, BoundsTheNestingOfMessages) {
    Case found{.reason = say("stopped")};
    for (int depth = 0; depth < 40; ++depth)
        found.reason = say("in-baseline", found.reason);
    EXPECT_THAT(refusalOfSaved(found), HasSubstr("nested less deeply"));
}

TEST_F(CaseFile, LeavesTheOldFileWhenThereIsNoRoom) {
    saveCase(richCase(), path);
    const std::string old = readFile(path);
    const Case large = caseOf(floats(std::vector<float>(100'000)), {});
    rlimit before{};
    ::getrlimit(RLIMIT_FSIZE, &before);
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    for (const rlim_t room : {0, 100, 200'000, 400'500}) {
        const rlimit tight{room, before.rlim_max};
        std::string failure;
        ::setrlimit(RLIMIT_FSIZE, &tight);
        try {
            saveCase(large, path);
        } catch (const std::runtime_error& error) {
            failure = error.what();
        }
        ::setrlimit(RLIMIT_FSIZE, &before);
        EXPECT_EQ(failure, "cannot write " + path.string() + ": File too large");
        EXPECT_EQ(readFile(path), old);
        EXPECT_EQ(folder.fileCount(), 1);
    }
    std::signal(SIGXFSZ, handler);
}

TEST_F(CaseFile, RefusesPartsThatDoNotFit) {
    EXPECT_THAT(refusalOfSaved(caseOf(floats({1, 2}), {{1, 3}})), HasSubstr("`out`: it names elements outside"));
    Case found = richCase();
    found.findings[0].example.varied = nullptr;
    EXPECT_THAT(refusalOfSaved(found), HasSubstr("at findings.example.varied:"));
    found = richCase();
    found.memcheck->captures["out"].bits = floats({1});
    EXPECT_THAT(refusalOfSaved(found), HasSubstr("memcheck's bits do not fit"));
    EXPECT_THAT(refusalOfSaved({.verdict = Verdict::Stable}), HasSubstr("no runs"));
    EXPECT_THAT(refusalOfEdited("\"shape\":[3]}", "\"shape\":[4]}"), HasSubstr("does not have the bytes"));
    EXPECT_THAT(refusalOfEdited("\"number\":7", "\"number\":1"), HasSubstr("not numbered"));
    EXPECT_THAT(refusalOfEdited("[[1,3]]", "[[2,3],[0,1]]"), HasSubstr("out of order"));
    EXPECT_THAT(refusalOfEdited("\"threads\":3", "\"threads\":-3"), HasSubstr("at runs.conditions.threads:"));
}

TEST_F(CaseFile, IgnoresNewKeysAndRefusesNewMeanings) {
    EXPECT_EQ(refusalOfEdited(R"("reason_message":"")", R"("reason_message":{"code":"newer","text":"it is so"})"),
              "accepted");
    EXPECT_EQ(refusalOfEdited("\"number\":7", "\"number\":7,\"colour\":[{}]"), "accepted");
    EXPECT_THAT(refusalOfEdited("\"format\":1", "\"format\":2"), HasSubstr("format 2, and this release reads"));
    EXPECT_THAT(refusalOfEdited("\"cause\":\"rng\"", "\"cause\":\"rays\""), HasSubstr("`rays` is not known"));
}

TEST_F(CaseFile, NeverLoadsOtherBitsFromADamagedFile) {
    const Case saved = richCase();
    saveCase(saved, path);
    const std::string whole = readFile(path);
    std::mt19937 random(3);
    for (int round = 0; round < 400; ++round) {
        const bool cuts = round % 4 == 0;
        writeFile(path, cuts ? whole.substr(0, random() % whole.size()) : damaged(whole, random));
        const std::string refusal = refusalOf([&] {
            const Case loaded = loadCase(path);
            EXPECT_FALSE(cuts);
            EXPECT_EQ(loaded.runs.at(2)->captures.at(0).value, floats({1, 5, 6})) << round;
            EXPECT_EQ(loaded.runs[2]->standardOutput, saved.runs[2]->standardOutput) << round;
        });
        EXPECT_TRUE(refusal == "accepted" || refusal.starts_with(path.string() + ": ")) << refusal;
    }
}

TEST_F(CaseFile, LoadsOnlySoundCasesFromADamagedManifest) {
    saveCase(richCase(), path);
    const ZipReader archive(mapFile(path));
    const std::string manifest(textOf(archive.read(archive.names()[0]).view));
    std::mt19937 random(4);
    int accepted = 0;
    for (int round = 0; round < 1500; ++round) {
        std::string edited = manifest;
        edited[std::min(edited.find_first_of("0123456789", random() % edited.size()), edited.size() - 1)] =
            static_cast<char>('0' + random() % 10);
        accepted += refusalOf([&] {
                        for (const CaptureReport& report : decodeCase(edited, archive).captures) {
                            const ElementReader reader(report.capture.value);
                            for (const auto range : report.findings.at(0).elements.ranges())
                                EXPECT_FALSE(reader.bytesAt(range.end - 1).empty()) << round;
                        }
                    }) == "accepted";
    }
    EXPECT_GT(accepted, 100);
    EXPECT_LT(accepted, 1400);
}

} // namespace
} // namespace sleuth
