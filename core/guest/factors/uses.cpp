#include "core/guest/factors/uses.h"

#include "core/guest/export.h"
#include "core/guest/factors/python_api.h"
#include "core/guest/files/kernel.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

// Null in a process without the allocator.
extern "C" {
[[gnu::weak]] bool tensorsleuth_heap_is_paused();
[[gnu::weak]] std::uint64_t tensorsleuth_heap_site();
[[gnu::weak]] void tensorsleuth_heap_witness_use();
}

namespace sleuth::factors {
namespace {

Table* table = nullptr;
bool agentHasJoined = false;

const Row* rowOf(std::string_view name) {
    if (table == nullptr)
        return nullptr;
    const auto& rows = table->orders.rows;
    const auto row = std::ranges::find_if(rows, [&](const Row& each) { return each.name.data() == name; });
    return row == rows.end() ? nullptr : &*row;
}

} // namespace

void start(const char* runFolder) {
    namespace kernel = files::kernel;
    const kernel::Descriptor file(files::Path(runFolder, "/", tableFileName).cString(), O_RDWR);
    const long address = file.error() != 0 ? -1
                                           : kernel::call(SYS_mmap, nullptr, sizeof(Table), PROT_READ | PROT_WRITE,
                                                          MAP_SHARED, file.number(), 0L);
    table = address < 0 ? nullptr : reinterpret_cast<Table*>(address);
}

bool arePinned() {
    return table != nullptr || tensorsleuth_heap_site != nullptr;
}

Table* runTable() {
    return table;
}

bool isPaused() {
    return tensorsleuth_heap_is_paused != nullptr && tensorsleuth_heap_is_paused();
}

bool isScriptsDoing() {
    // A Python that the script started imports much before the agent can join it.
    if (python::Py_IsInitialized != nullptr && !agentHasJoined && std::getenv("TENSORSLEUTH_WORKER") != nullptr)
        return false;
    return !isPaused();
}

std::uint32_t levelOf(std::string_view name) {
    const Row* row = rowOf(name);
    return row == nullptr ? 0 : row->level;
}

std::uint32_t use(std::string_view name) {
    const Row* row = rowOf(name);
    if (row == nullptr)
        return 0;
    if (!isScriptsDoing())
        return row->pinned;
    const bool hasHeap = tensorsleuth_heap_site != nullptr;
    const Use current{static_cast<std::uint64_t>(row - table->orders.rows.data()),
                      hasHeap ? tensorsleuth_heap_site() : 0};
    if (std::ranges::count(table->uses.entries(), current) == 0)
        table->uses.add(current);
    if (current.row != table->orders.searchedRow || !table->orders.sites.contains(current.site))
        return row->level;
    if (hasHeap)
        tensorsleuth_heap_witness_use();
    return table->orders.searchedLevel;
}

SLEUTH_EXPORT std::uint32_t tensorsleuth_factors_use(const char* name) {
    return use(name);
}

SLEUTH_EXPORT void tensorsleuth_factors_agent_joined() {
    agentHasJoined = true;
}

} // namespace sleuth::factors
