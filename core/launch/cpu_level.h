#pragma once

#include "core/model/conditions.h"

#include <map>
#include <string>
#include <vector>

namespace sleuth {

/// Those that leave out something which this CPU has. The widest first.
[[nodiscard]] std::vector<CpuLevel> lowerCpuLevels();

/// Adds the variables that hold torch, NumPy, MKL, oneDNN, FBGEMM and OpenBLAS to a level. They are read at the import.
void holdTo(CpuLevel level, std::map<std::string, std::string>& environment);

} // namespace sleuth
