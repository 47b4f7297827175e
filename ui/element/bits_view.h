#pragma once

#include "core/present/heatmap/bits.h"

#include <QWidget>

namespace sleuth {

/// An element's bits under the names of their fields.
class BitsView : public QWidget {
public:
    struct Element {
        DType dtype;
        std::vector<std::byte> bytes;
        /// Bits that differ from these are filled in. May be empty.
        std::vector<std::byte> reference;
        /// A set bit is one that memcheck calls undefined. May be empty.
        std::vector<std::byte> undefined;
    };

    BitsView();

    void setElement(Element element);

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Box {
        QRect rect;
        std::size_t bit = 0;
        /// Set on a field's first bit.
        QString label;
    };

    [[nodiscard]] std::vector<Box> place(int width) const;

    Element element_;
};

} // namespace sleuth
