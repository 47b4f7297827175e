#pragma once

#include <QToolBar>

class QHBoxLayout;
class QToolButton;

namespace sleuth {

/// The toolbar. Its buttons keep their widths, so nothing moves under the pointer. In a narrow window, buttons drop
/// their labels and keep their icons, so none is hidden.
class RunBar : public QToolBar {
public:
    /// It has buttons for some of the actions that `window` owns.
    RunBar(const QWidget& window, QWidget* options);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fitLabels();

    QHBoxLayout* row_ = nullptr;
    /// The first to lose its label comes first.
    std::vector<QToolButton*> buttons_;
};

} // namespace sleuth
