#include "core/base/files.h"
#include "core/formats/claims.h"
#include "core/formats/npy.h"
#include "core/formats/numpy_file.h"
#include "core/formats/safetensors.h"
#include "core/formats/torch/torch_file.h"
#include "core/formats/zip_reader.h"
#include "core/formats/zip_writer.h"
#include "tests/formats/support.h"

#include <fmt/format.h>

namespace sleuth {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

Shape randomShape(std::mt19937& random, std::uint64_t longest) {
    Shape shape(random() % 5);
    for (std::uint64_t& size : shape)
        size = random() % 30 == 0 ? 0 : 1 + random() % longest;
    return shape;
}

/// Element by element, as the definition of strides says.
std::string gathered(const StoredArray& stored, const std::string& bytes) {
    std::string result;
    for (std::uint64_t index = 0, count = elementCount(stored.shape); index < count; ++index) {
        std::uint64_t at = 0;
        for (std::uint64_t axis = stored.shape.size(), rest = index; axis-- > 0; rest /= stored.shape[axis])
            at += rest % stored.shape[axis] * stored.strides[axis];
        result.append(bytes, at * stored.dtype.bytes(), stored.dtype.bytes());
    }
    for (std::size_t at = 0; stored.swappedBytes != 0 && at < result.size(); at += stored.swappedBytes)
        std::reverse(&result[at], &result[at + stored.swappedBytes]);
    return result;
}

/// Cutting it off is always noticed, and no other damage yields a tensor that is not sound.
template <typename Read>
void expectSoundWhenDamaged(const std::string& whole, const Read& read) {
    ASSERT_EQ(refusalOf([&] { return read(blobOf(whole).read()); }), "accepted");
    for (std::size_t size = 0; size < whole.size(); ++size)
        EXPECT_NE(refusalOf([&] { return read(blobOf(whole.substr(0, size)).read()); }), "accepted") << size;
    std::mt19937 random(7);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        TensorFile file;
        accepted += refusalOf([&] { file = read(blobOf(damaged(whole, random)).read()); }) == "accepted";
        for (const NamedTensor& tensor : file.tensors)
            EXPECT_NO_THROW(checkTensor(tensor.value)) << round;
    }
    EXPECT_GT(accepted, 0);
}

TEST(RowMajor, FollowsAnyStrides) {
    std::mt19937 random(1);
    const std::string bytes = randomBytes(random, 200'000);
    for (int round = 0; round < 300; ++round) {
        const std::size_t width = std::array{1, 2, 3, 4, 8, 16}[random() % 6];
        StoredArray stored{DType("raw", width), randomShape(random, 12)};
        std::uint64_t dense = 1;
        stored.strides.resize(stored.shape.size());
        for (std::size_t axis = stored.shape.size(); axis-- > 0; dense *= stored.shape[axis])
            stored.strides[axis] = random() % 2 == 0 ? dense % 200 : random() % 200;
        stored.swappedBytes = width != 3 && random() % 2 == 0 ? width / (1 + random() % 2) : 0;
        EXPECT_EQ(contentsOf(toRowMajor(stored, blobOf(bytes).read(), {}).bytes), gathered(stored, bytes)) << round;
    }
}

TEST(RowMajor, TransposesWhatIsLargerThanItsBuffer) {
    std::mt19937 random(2);
    const std::string pattern = randomBytes(random, 100'003);
    std::string bytes;
    while (bytes.size() < std::size_t{80'000} * 256)
        bytes += pattern;
    for (const Shape& shape : {Shape{301, 200}, Shape{2, 40'000}, Shape{40'000, 2}}) {
        const StoredArray stored{DType("raw", 256), shape, {1, shape[0]}};
        EXPECT_TRUE(contentsOf(toRowMajor(stored, blobOf(bytes).read(), {}).bytes) == gathered(stored, bytes));
    }
}

TEST(Npy, ReadsWhatWeWrite) {
    std::mt19937 random(3);
    const std::array dtypes{DType("bool", 1), DType("int16", 2), DType("complex128", 16), DType("void24", 3)};
    for (int round = 0; round < 200; ++round) {
        DenseArray array{dtypes[random() % dtypes.size()], randomShape(random, 5)};
        array.bytes = blobOf(randomBytes(random, byteCount(array.shape, array.dtype.bytes())));
        const std::string header = npyHeader(array.dtype, array.shape);
        EXPECT_EQ(header.size() % 64, 0);
        Bytes file = blobOf(header + contentsOf(array.bytes) + "rest").read();
        EXPECT_EQ(takeNpy(file), array) << round;
        EXPECT_EQ(textOf(file.view), "rest");
    }
}

std::string npyWith(const std::string& fields, const std::string& data) {
    return fmt::format("{}\1{}{}{}{}{}", npyMagic, '\0', static_cast<char>(fields.size()), '\0', fields, data);
}

TEST(Npy, ReadsTheHeadersOfOtherWriters) {
    Bytes file = blobOf(npyWith("{\"shape\":(2L,2L,),u'fortran_order':True,'descr':'u1'}", "acbd")).read();
    EXPECT_EQ(contentsOf(takeNpy(file).bytes), "abcd");
    file = blobOf(npyWith("{'descr': [('it\\'s', '<i2', (2,)), ('', '|V1')], 'fortran_order': False, 'shape': ()}",
                          "12345"))
               .read();
    EXPECT_EQ(takeNpy(file).dtype, DType("void32", 4)); // Without its padding.
}

TEST(Npy, IsSoundWhenDamaged) {
    expectSoundWhenDamaged(npyWith("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", "abcdefghijkl"),
                           [](const Bytes& file) { return readNpyFile(file, {}); });
}

TEST(Npz, IsSoundWhenDamaged) {
    const ScratchFolder folder;
    const std::string header = npyHeader(DType("int8", 1), {4});
    writeZip(folder / "a.npz", {{"a.npy", header, blobOf("abcd"), true}, {"b.npy", header, blobOf("efgh"), false}});
    expectSoundWhenDamaged(readFile(folder / "a.npz"), [](const Bytes& file) {
        TensorFile read = readNpzFile(ZipReader(file), {});
        for (const NamedTensor& tensor : read.tensors)
            EXPECT_THAT(contentsOf(tensor.value.values.bytes), testing::AnyOf("abcd", "efgh"));
        return read;
    });
}

TEST(Safetensors, IsSoundWhenDamaged) {
    const std::string header = R"({"b":{"dtype":"F16","shape":[1,2],"data_offsets":[3,7]},)"
                               R"("a":{"dtype":"U8","shape":[3],"data_offsets":[0,3]}})";
    const std::string whole = static_cast<char>(header.size()) + std::string(7, '\0') + header + "abcdefg";
    EXPECT_EQ(contentsOf(readSafetensors(blobOf(whole).read()).tensors.at(1).value.values.bytes), "defg");
    expectSoundWhenDamaged(whole, readSafetensors);
}

TEST(Pickle, IsSoundWhenDamaged) {
    // A dictionary with a transposed 2x2 view of bytes, as a file in the legacy form.
    const std::string whole =
        "\x80\2K\1.\x80\2K\1.\x80\2}.\x80\2}q\0X\1\0\0\0wctorch._utils\n_rebuild_tensor_v2\n((U\7storagectorch\n"
        "ByteStorage\nU\1kq\1U\3cpuK\5NtQK\1K\2K\2\x86K\1K\2\x86\x89}tRs.\x80\2]U\1ka.\5\0\0\0\0\0\0\0-acbd"s;
    const auto read = [](const Bytes& file) { return pt::readLegacyFile(file, pt::listPickle, {}); };
    EXPECT_EQ(contentsOf(read(blobOf(whole).read()).tensors.at(0).value.values.bytes), "abcd");
    expectSoundWhenDamaged(whole, read);
}

TEST(Pickle, EndsOnContainersThatHoldThemselves) {
    EXPECT_EQ(pt::listPickle("\x80\2]q\1(h\1K\1e.", pt::Form::Zip).tensors.size(), 1);
}

TEST(Listing, CrossesThePipeWhole) {
    const pt::Listing listing{
        .tensors = {{.name = "a\0b"s, .shape = {2}, .arrays = {{.strides = {3}, .negated = true}}}}, .pickleBytes = 9};
    const std::string bytes = pt::encodeListing(listing);
    const pt::Listing back = pt::decodeListing(bytes);
    EXPECT_EQ(back.tensors.at(0).name, "a\0b"s);
    EXPECT_EQ(back.tensors[0].arrays.at(0).strides, Shape{3});
    EXPECT_TRUE(back.tensors[0].arrays[0].negated);
    EXPECT_EQ(back.pickleBytes, 9);
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_THAT(refusalOf([&] { return pt::decodeListing(bytes.substr(0, size)); }), HasSubstr("no answer"));
}

} // namespace
} // namespace sleuth
