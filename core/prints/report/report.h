#pragma once

#include "core/prints/expect.h"
#include "core/prints/report/panes.h"

namespace sleuth {

/// A few sheets side by side; many as an overview.
[[nodiscard]] std::string sheetsText(std::span<const PrintSheet> sheets, std::span<const std::string> notes,
                                     const PrintsView& view);

[[nodiscard]] std::string expectText(std::span<const OldPrint> prints, const PrintsView& view);

/// The prints that a case keeps, side by side and each with what it loses, for `ExportOptions::printsSection`.
[[nodiscard]] std::string printsHtml(const Case& found);

// Format 1, as docs/reference/prints.md describes it. Programs rely on it: add keys, never change or remove one.

[[nodiscard]] std::string sheetsJson(std::span<const PrintSheet> sheets, std::span<const std::string> notes);

[[nodiscard]] std::string expectJson(std::span<const OldPrint> prints);

} // namespace sleuth
