#pragma once

#include "core/engine/investigate.h"

class QWidget;

namespace sleuth {

/// Asks for a Python module and the folder to run it in, and makes that the working folder. Nothing on Cancel.
[[nodiscard]] std::optional<Request> askForModule(QWidget* parent);

} // namespace sleuth
