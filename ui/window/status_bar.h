#pragma once

#include <QStatusBar>

namespace sleuth {

class Inquiry;

/// The stage while runs go on; afterwards, what they ran on.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Inquiry& inquiry);
};

} // namespace sleuth
