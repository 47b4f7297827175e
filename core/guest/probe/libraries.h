#pragma once

namespace sleuth::probe {

/// Reports which builds of libtorch and oneDNN the program has loaded.
void sendLibraries();

} // namespace sleuth::probe
