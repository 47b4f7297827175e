#include "core/guest/factors/uses.h"

#include "core/guest/export.h"
#include "core/guest/factors/table.h"
#include "core/guest/files/kernel.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

// Null in a process without the allocator, or without Python.
extern "C" {
[[gnu::weak]] bool tensorsleuth_heap_is_paused();
[[gnu::weak]] std::uint64_t tensorsleuth_heap_site();
[[gnu::weak]] void tensorsleuth_heap_witness_use();
[[gnu::weak]] int Py_IsInitialized();
}

namespace sleuth::factors {
namespace {

Table* table = nullptr;
bool agentHasJoined = false;

bool isScriptsDoing() {
    // A Python that the script started imports much before the agent can join it.
    if (Py_IsInitialized != nullptr && !agentHasJoined && std::getenv("TENSORSLEUTH_WORKER") != nullptr)
        return false;
    return tensorsleuth_heap_is_paused == nullptr || !tensorsleuth_heap_is_paused();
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

std::uint32_t use(std::string_view name) {
    if (table == nullptr)
        return 0;
    const auto& rows = table->orders.rows;
    const auto row = std::ranges::find_if(rows, [&](const Row& each) { return each.name.data() == name; });
    if (row == rows.end())
        return 0;
    if (!isScriptsDoing())
        return row->pinned;
    const bool hasHeap = tensorsleuth_heap_site != nullptr;
    const Use current{static_cast<std::uint64_t>(row - rows.begin()), hasHeap ? tensorsleuth_heap_site() : 0};
    if (std::ranges::count(table->uses.entries(), current) == 0)
        table->uses.add(current);
    if (!table->orders.sites.contains(current.site))
        return row->pinned;
    if (hasHeap)
        tensorsleuth_heap_witness_use();
    return row->level;
}

SLEUTH_EXPORT void tensorsleuth_factors_agent_joined() {
    agentHasJoined = true;
}

} // namespace sleuth::factors
