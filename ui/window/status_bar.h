#pragma once

#include <QStatusBar>

namespace sleuth {

class HuntRunner;
class CurrentCase;

/// The stage while runs go on; afterwards, what they ran on. Beside it, how far a hunt has got.
class StatusBar : public QStatusBar {
public:
    StatusBar(CurrentCase& current, const HuntRunner& hunt);

private:
    /// The last file that was saved or exported.
    QString written_;
};

} // namespace sleuth
