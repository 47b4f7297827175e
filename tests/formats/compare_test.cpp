#include "core/base/files.h"
#include "core/compare/compare_files.h"
#include "core/formats/npy.h"
#include "core/present/terminal/element_map.h"
#include "tests/formats/support.h"

namespace sleuth {
namespace {

TEST(ComparedFiles, OutliveBeingSavedAgain) {
    const ScratchFolder folder;
    const std::string bytes(100'000, 'x');
    for (const char* name : {"a.npy", "b.npy"})
        writeFile(folder / name, npyHeader(DType("uint8", 1), {bytes.size()}) + bytes);
    const Case found = compareFiles({folder / "a.npy", folder / "b.npy"}, std::nullopt);
    writeFile(folder / "b.npy", "");
    EXPECT_EQ(contentsOf(found.runs.at(1)->captures.at(0).value.values.bytes), bytes);
}

TEST(ComparedFiles, AreNotCalledEqualAfterAStop) {
    const ScratchFolder folder;
    writeFile(folder / "a.txt", "tensor([1.])");
    const std::stop_source stop;
    stop.request_stop();
    const Case found = compareFiles({folder / "a.txt", folder / "a.txt"}, std::nullopt, stop.get_token());
    EXPECT_EQ(found.verdict, Verdict::Inconclusive);
    EXPECT_THAT(sentenceOf(found.reason), testing::HasSubstr("stopped"));
}

TEST(ComparedFiles, AreMappedCellByCellWhenDifferencesAreScattered) {
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) {
        const Shape shape{1 + random() % 150, 1 + random() % 400};
        const std::uint64_t busyColumns = 1 + random() % shape[1];
        Finding finding{.cause = Cause::Differs};
        for (std::uint64_t index = 0; index < elementCount(shape); ++index)
            if (random() % (index % shape[1] < busyColumns ? 2 : 2000) == 0)
                finding.elements.append(index);
        const ElementMap map = mapElements(shape, {finding}, 5, 7);
        std::vector<std::optional<Cause>> cells(map.cells.size());
        for (std::uint64_t index = 0; index < elementCount(shape); ++index)
            if (finding.elements.contains(index))
                cells[index / shape[1] / map.rowsPerCell * map.columns + index % shape[1] / map.columnsPerCell] =
                    finding.cause;
        EXPECT_EQ(map.cells, cells) << round;
    }
}

} // namespace
} // namespace sleuth
