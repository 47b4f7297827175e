#pragma once

// What a verdict may claim of memory that our allocator does not own: a device's, or torch's own on the CPU.

#include "core/model/case.h"

namespace sleuth {

using ReachByDevice = std::map<std::string, Reach>;

/// Every device that either run used. Only a canary gives it a reach.
[[nodiscard]] ReachByDevice reachByDevice(const Run& baseline, const Run& canaryRun);

/// Whether the fills of this memory cause got to torch's tensors on the CPU.
[[nodiscard]] bool reachesCpuTensors(Cause cause, const Run& canaryRun);

void enterDevices(const ReachByDevice& devices, Ledger& ledger);
void noteDevices(const ReachByDevice& devices, const Case& found, std::vector<Message>& notes);

/// For the first sentence: the memory of devices and private pools that the ledger has as not varied.
[[nodiscard]] Message deviceCaveat(const Case& found);

} // namespace sleuth
