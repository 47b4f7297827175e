#pragma once

#include "core/present/terminal/style.h"

namespace sleuth {

struct PrintsView {
    Style style;
    std::size_t width = 120;
    /// Every line of every print, and not only the first ones.
    bool showsAll = false;
};

struct Pane {
    std::string heading;
    std::vector<std::string> lines;
};

[[nodiscard]] std::vector<std::string> linesOf(std::string_view text);

/// As many panes beside each other as the width allows, and the rest in further bands below.
[[nodiscard]] std::string sideBySide(std::vector<Pane> panes, const PrintsView& view);

} // namespace sleuth
