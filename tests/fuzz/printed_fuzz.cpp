#include "core/formats/printed/exact.h"
#include "core/formats/printed/read.h"
#include "core/tensor/sparse.h"

#include <cstdlib>

using namespace sleuth;

/// Whatever is read must point into the text, and survive a trip through the exact form.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view pasted(reinterpret_cast<const char*>(data), size);
    std::vector<PrintedTensor> prints;
    try {
        prints = readPrints(pasted);
    } catch (const UnreadablePrint&) {
        return 0;
    }
    const std::size_t length = cleanPastedText(pasted).size();
    for (const PrintedTensor& print : prints) {
        const DenseArray& values = print.value.values;
        if (print.span.begin > print.span.end || print.span.end > length ||
            values.bytes.size() != elementCount(values.shape) * values.dtype.bytes())
            std::abort();
        if (print.value.isSparse())
            (void)locateStoredValues(print.value);
        if (values.dtype.kind() != DType::Kind::Opaque &&
            readOnePrint(exactPrint({.shape = values.shape, .values = values})).value.values != values)
            std::abort();
    }
    return 0;
}
