#pragma once

#include <QScrollArea>

class QStackedWidget;

namespace sleuth {

/// Shows one page at a time. A page that does not fit scrolls, so that none can make the window grow.
class PageStack : public QScrollArea {
public:
    PageStack();

    void addPage(QWidget* page);
    void showPage(QWidget* page);
    [[nodiscard]] QWidget* page() const;

private:
    QStackedWidget* stack_;
};

} // namespace sleuth
