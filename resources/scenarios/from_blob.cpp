// A tensor made by from_blob outlives the vector whose memory it borrows.
//
// from_blob neither copies nor owns. Until the freed block is used again, most values still look right.
// The correct twin, `fixed`, clones the tensor while the vector lives.

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <tensorsleuth/probe.h>

#include <numeric>
#include <string>
#include <vector>

at::Tensor loadPixels(bool copies) {
    std::vector<float> pixels(12);
    std::iota(pixels.begin(), pixels.end(), 1.0F);
    const at::Tensor borrowed = at::from_blob(pixels.data(), {3, 4});
    return copies ? borrowed.clone() : borrowed;
} // `pixels` is freed here.

int main(int count, char** arguments) {
    const at::Tensor pixels = loadPixels(count > 1 && arguments[1] == std::string("fixed"));

    // The right answer is 2, 4, ... 24.
    tensorsleuth::probe("doubled", pixels.mul(2));
}
