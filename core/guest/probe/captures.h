#pragma once

namespace sleuth::probe {

/// Reports the captures past the limits as one digest. Call as the program ends.
void sendFoldedCaptures();

} // namespace sleuth::probe
