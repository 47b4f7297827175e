#pragma once

namespace sleuth::heap {

/// Whether this code belongs to a NumPy before 1.22, whose arrays come from plain malloc.
[[nodiscard]] bool isOldNumPy(const void* caller);

} // namespace sleuth::heap
