#include "ui/window/page_stack.h"

#include <QStackedWidget>

namespace sleuth {
namespace {

/// Asks only for what the page on show cannot do without. Qt's asks for what the largest page would like.
class ModestStack : public QStackedWidget {
public:
    [[nodiscard]] QSize minimumSizeHint() const override {
        return currentWidget() ? currentWidget()->minimumSizeHint() : QSize();
    }
    [[nodiscard]] int heightForWidth(int /*width*/) const override { return minimumSizeHint().height(); }
};

} // namespace

PageStack::PageStack() : stack_(new ModestStack) {
    setObjectName("pages");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setWidget(stack_);
}

void PageStack::addPage(QWidget* page) {
    stack_->addWidget(page);
}

void PageStack::showPage(QWidget* page) {
    if (page == this->page())
        return;
    stack_->setCurrentWidget(page);
    stack_->updateGeometry();
}

QWidget* PageStack::page() const {
    return stack_->currentWidget();
}

} // namespace sleuth
