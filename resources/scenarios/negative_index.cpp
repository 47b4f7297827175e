// Re-creation: a gather that takes negative indices as they are, as MXNet's advanced indexing did.
//
// Index -1 should mean the last row or column. Unwrapped, (-1, -1) of a 10x10 table is element -11, which lies
// 44 bytes before its block. The correct twin, `fixed`, wraps each index first.

#include <tensorsleuth/probe.h>

#include <string>
#include <vector>

constexpr long side = 10;

std::vector<float> gather(const float* table, const std::vector<long>& rows, const std::vector<long>& columns) {
    std::vector<float> picked(rows.size());
    for (std::size_t index = 0; index < picked.size(); ++index)
        picked[index] = table[rows[index] * side + columns[index]];
    return picked;
}

std::vector<long> wrapped(std::vector<long> indices) {
    for (long& index : indices)
        index += index < 0 ? side : 0;
    return indices;
}

int main(int count, char** arguments) {
    const std::vector<float> table(side * side, 7.0F);
    std::vector<long> diagonal{-1, 0, 4, 9};
    if (count > 1 && arguments[1] == std::string("fixed"))
        diagonal = wrapped(diagonal);

    // The right answer is four sevens.
    tensorsleuth::probe("picked", gather(table.data(), diagonal, diagonal));
}
