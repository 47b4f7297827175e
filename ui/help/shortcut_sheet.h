#pragma once

class QMenuBar;

namespace sleuth {

/// Lists the keys of every menu entry, so that the sheet cannot go out of date.
void showShortcutSheet(QMenuBar& menus);

} // namespace sleuth
