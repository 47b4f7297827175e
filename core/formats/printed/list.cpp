#include "core/formats/printed/list.h"

#include "core/formats/printed/number.h"

#include <fmt/core.h>

namespace sleuth::printed {
namespace {

constexpr std::size_t mostAxes = 64;

class ListReader {
public:
    ListReader(Cursor& cursor, bool withCommas) : cursor_(cursor), withCommas_(withCommas) {}

    PrintedArray read() {
        if (cursor_.take("..."))
            return {{}, {0}, {{0, 0}}};
        readEntry(0);
        for (const auto& [axis, extent] : extents_) {
            array_.shown.push_back(extent.count);
            if (extent.gap)
                array_.gaps[axis] = *extent.gap;
        }
        if (rank_ && *rank_ != array_.shown.size())
            cursor_.fail("numbers and brackets stand side by side");
        return std::move(array_);
    }

private:
    struct Extent {
        std::uint64_t count = 0;
        std::optional<std::uint64_t> gap;
    };

    void readEntry(std::size_t axis) {
        if (cursor_.take("["))
            return readList(axis);
        const std::optional<PrintedNumber> number = takeNumber(cursor_);
        if (!number && cursor_.sees("--"))
            cursor_.fail("a masked element (--) has no value to read");
        if (!number)
            cursor_.failExpecting(axis == 0 ? "a number" : "a number or `]`");
        if (rank_.value_or(axis) != axis)
            cursor_.fail("numbers and brackets stand side by side");
        rank_ = axis;
        cursor_.countNumber();
        array_.numbers.push_back(*number);
    }

    void readList(std::size_t axis) {
        if (axis >= mostAxes)
            cursor_.fail(fmt::format("the print has more than {} axes", mostAxes));
        Extent extent;
        for (cursor_.skipSpace(); !cursor_.take("]"); cursor_.skipSpace()) {
            if (!extent.gap && cursor_.take("...")) {
                extent.gap = extent.count;
            } else {
                readEntry(axis + 1);
                ++extent.count;
            }
            cursor_.skipSpace();
            // Old NumPy puts a comma after its ellipsis alone.
            const bool afterGap = extent.gap == extent.count;
            if (!((withCommas_ || afterGap) && cursor_.take(",")) && withCommas_ && !cursor_.sees("]"))
                cursor_.failExpecting("`,` or `]`");
        }
        const Extent& first = extents_.try_emplace(axis, extent).first->second;
        if (first.count != extent.count)
            cursor_.fail(fmt::format("this row has {} entries, and an earlier one has {}", extent.count, first.count));
        if (first.gap != extent.gap)
            cursor_.fail("this row is not elided like the earlier ones");
    }

    Cursor& cursor_;
    bool withCommas_;
    PrintedArray array_;
    std::map<std::size_t, Extent> extents_;
    std::optional<std::size_t> rank_;
};

} // namespace

PrintedArray takeArray(Cursor& cursor, bool withCommas) {
    return ListReader(cursor, withCommas).read();
}

} // namespace sleuth::printed
