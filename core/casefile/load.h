#pragma once

#include "core/model/case.h"

#include <string_view>

namespace sleuth {

class ZipReader;

/// `loadCase` without the file: the arrays and texts that `manifestText` names come from `archive`. Throws BadFile.
[[nodiscard]] Case decodeCase(std::string_view manifestText, const ZipReader& archive);

/// Throws BadFile unless the parts of the case fit each other as reports and widgets assume.
void checkCase(const Case& found);
void checkTimeline(const Timeline& timeline);

} // namespace sleuth
