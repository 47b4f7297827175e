#pragma once

namespace sleuth::probe {

/// Tries each allocator that the program has. Call when its static constructors have run, which its own may need.
void sendCanaries();

} // namespace sleuth::probe
