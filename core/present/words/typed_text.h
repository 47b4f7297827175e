#pragma once

#include "core/tensor/shape.h"

#include <optional>

namespace sleuth {

/// Reads coordinates such as "[1, 2]", of which negative ones count from the end. Nothing if they name no element.
[[nodiscard]] std::optional<std::uint64_t> parseIndex(const Shape& shape, const std::string& text);

/// The Python in text copied from a bug report: the first fenced block if there is one, and of an interactive
/// transcript only what was typed.
[[nodiscard]] std::string scriptFromSnippet(const std::string& snippet);

} // namespace sleuth
