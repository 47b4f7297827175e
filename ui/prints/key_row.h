#pragma once

#include <QWidget>

#include <functional>

namespace sleuth {

/// A legend: samples with their meanings, in as many lines as they need.
class KeyRow : public QWidget {
public:
    struct Entry {
        QString meaning;
        std::function<void(QPainter&, const QRectF&, const QPalette&)> paint;
    };

    explicit KeyRow(const QString& name);

    void setEntries(std::vector<Entry> entries);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Where each entry's sample stands.
    [[nodiscard]] std::vector<QRectF> arrange() const;
    void fitHeight();

    std::vector<Entry> entries_;
};

} // namespace sleuth
