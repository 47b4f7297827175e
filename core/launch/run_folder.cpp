#include "core/launch/run_folder.h"

#include "core/base/files.h"
#include "core/guest/factors/table.h"
#include "core/launch/cache_reuse.h"
#include "core/launch/hindrance.h"
#include "core/launch/step_file.h"
#include "core/launch/written_files.h"
#include "core/model/scenario.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// A file that the run's processes map: our orders, and zeros for their report.
template <typename Shared>
void writeShared(const fs::path& file, const decltype(Shared::orders)& orders) {
    writeFile(file, {reinterpret_cast<const char*>(&orders), sizeof orders});
    fs::resize_file(file, sizeof(Shared));
}

template <typename Shared>
std::unique_ptr<Shared> readShared(const fs::path& file) {
    auto shared = std::make_unique<Shared>();
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(shared.get()), sizeof(Shared));
    return shared;
}

factors::Orders factorOrdersFor(const Conditions& conditions, const Workspace& workspace) {
    const std::optional<VariedUses>& searched = conditions.instruments.variedUses;
    factors::Orders orders{.searchedRow = searched ? static_cast<std::uint32_t>(searched->cause) : UINT32_MAX,
                           .searchedLevel = searched ? searched->level : 0,
                           .sites = conditions.instruments.selection.value_or(heap::Selection{}).sites,
                           .dateAtStart = workspace.dateAtStart,
                           .uptimeAtStart = workspace.uptimeAtStart,
                           .jumpingClock = conditions.instruments.jumpingClock};
    static_assert(allCauses.size() <= std::tuple_size_v<decltype(orders.rows)>);
    for (const Cause cause : allCauses) {
        factors::Row& row = orders.rows[static_cast<std::size_t>(cause)];
        row = {.pinned = wordsFor(cause).pinned, .level = conditions.levels[cause]};
        wordsFor(cause).name.copy(row.name.data(), row.name.size() - 1);
    }
    return orders;
}

void readUses(const fs::path& folder, Run& run) {
    const auto table = readShared<factors::Table>(folder / factors::tableFileName);
    std::set<std::pair<Cause, std::uint64_t>> uses;
    for (const factors::Use& use : table->uses.entries())
        if (use.row < allCauses.size() && !isMemoryCause(allCauses[use.row]))
            uses.emplace(allCauses[use.row], use.site);
    for (const auto& [cause, site] : uses)
        run.uses[cause].push_back(site);
    run.clock.start = table->orders.dateAtStart;
    for (std::size_t line = 0; line < table->readings.size(); ++line) {
        if (table->readings[line] != 0)
            run.clock.readings[line] = table->readings[line];
        if (table->seeds[line] != 0)
            run.clock.seeds[line] = table->seeds[line];
    }
}

HeapReport readHeapReport(const fs::path& folder) {
    const auto plan = readShared<heap::Plan>(folder / heap::planFileName);
    const auto listOf = [](const auto& log) { return std::vector(log.entries().begin(), log.entries().end()); };
    HeapReport report{.partlyFilledBlocks = plan->partlyFilledBlocks,
                      .strayWrites = listOf(plan->strayWrites),
                      .farAccesses = listOf(plan->farAccesses),
                      .moatLimits = plan->moatLimits,
                      .selectedBlocks = listOf(plan->selectedBlocks),
                      .crashedProcess = plan->crashedProcess,
                      .blockUses = listOf(plan->blockUses)};
    for (std::uint32_t tag = 0; tag < heap::tagCount; ++tag)
        if (const std::uint64_t slot = plan->sites[tag]; slot != 0)
            report.siteByTag[tag] = report.sites.emplace_back(slot - 1);
    std::ranges::sort(report.sites);
    for (std::size_t moment = 0; moment < plan->stacks.size(); ++moment)
        if (plan->stacks[moment].count > 0)
            report.stacks[static_cast<heap::Moment>(moment)] = {
                listOf(plan->stacks[moment]), readFile(folder / ("python-stack-" + std::to_string(moment)))};
    return report;
}

/// A run that finds no room fails, or loses part of its record, whatever its conditions are.
void checkRoom(const fs::path& workspace, const Outcome& outcome) {
    constexpr std::uintmax_t leastRoomBytes = std::uintmax_t{64} << 10;
    std::error_code unknown;
    const fs::space_info space = fs::space(workspace, unknown);
    const bool isFull = !unknown && space.capacity > 0 && space.available < leastRoomBytes;
    if (isFull || outcome.message.find("No space left on device") != std::string::npos)
        throw CannotRun(fmt::format("there is no room left in {}, where the runs keep their captures and files; make "
                                    "some, or set TMPDIR to another folder",
                                    workspace.parent_path().string()));
}

} // namespace

RunFolder::RunFolder(std::shared_ptr<const Workspace> workspace, int number, const Conditions& conditions)
    : workspace_(std::move(workspace)), path_(workspace_->newRunFolder()), number_(number), conditions_(conditions) {
    checkRoom(workspace_->folder(), {});
    fs::create_directories(path_ / "files");
    const Instruments& instruments = conditions.instruments;
    // A hunter forks too often for moats, and reused blocks are to lie side by side, as they do at home.
    const heap::Orders orders{.fills = conditions.fills(),
                              .selects = instruments.selection.has_value(),
                              .digsMoats = number != hunterNumber && !instruments.reusesBlocks,
                              .selection = instruments.selection.value_or(heap::Selection{}),
                              .reusesBlocks = instruments.reusesBlocks};
    writeShared<heap::Plan>(path_ / heap::planFileName, orders);
    if (conditions.process != Process::Natural)
        writeShared<factors::Table>(path_ / factors::tableFileName, factorOrdersFor(conditions, *workspace_));
    writeFile(path_ / "conditions.json", encodeForAgent(conditions));
}

RunFolder::~RunFolder() {
    std::error_code leftToTheWorkspace;
    fs::remove_all(path_, leftToTheWorkspace);
}

Descriptor RunFolder::makeFifo(const char* name) const {
    const fs::path fifo = path_ / name;
    checked(::mkfifo(fifo.c_str(), 0600), "cannot make " + fifo.string());
    return Descriptor(checked(::open(fifo.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC), "cannot open " + fifo.string()));
}

RunFolder::Result RunFolder::read(Output output) const {
    checkRoom(workspace_->folder(), output.outcome);
    constexpr std::string_view ourMark = "tensorsleuth: ";
    if (output.outcome.sameAs({Outcome::Kind::Exited, std::to_string(guestFailedStatus)}))
        if (const std::string complaint = lastLineOf(output.standardError); complaint.starts_with(ourMark))
            throw CannotRun(complaint.substr(ourMark.size()));

    Run run;
    run.number = number_;
    run.conditions = conditions_;
    run.outcome = std::move(output.outcome);
    run.seconds = output.seconds;
    run.standardOutput = std::move(output.standardOutput);
    run.standardError = std::move(output.standardError);

    run.heap = readHeapReport(path_);
    readUses(path_, run);
    if (conditions_.instruments.stepWatch)
        run.log = readSteps(path_, workspace_);
    std::ifstream events(path_ / "events");
    const Milestones milestones = readEvents(events, workspace_, run);
    checkRoom(workspace_->folder(), milestones.ended.value_or(Outcome{}));
    run.hindrance = hindranceOf(path_ / "files", milestones.ended.value_or(run.outcome), run.standardError);
    run.filledCache = setCachesAside(path_);
    readWrittenFiles(path_ / "files/written", path_, milestones.writtenByImports, run);
    return {std::move(run), milestones};
}

} // namespace sleuth
