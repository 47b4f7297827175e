#include "core/formats/other_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sleuth {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
    std::string_view name;
    std::string_view mark;
    std::size_t markOffset;
    /// Each with a space after it.
    std::string_view suffixes;
    std::string_view remedy;
};

constexpr std::string_view unpackFirst = "unpack it first";
constexpr std::string_view saveImage = "save `numpy.asarray(PIL.Image.open(path))` with `numpy.save`";
constexpr std::string_view saveSheet = "save the sheet as CSV, or use `pandas.read_excel(path).to_csv(...)`";

constexpr auto otherFormats = std::to_array<OtherFormat>({
    {"a Git LFS pointer", "version https://git-lfs", 0, "", "fetch the file itself with `git lfs pull`"},
    {"compressed with gzip", "\x1F\x8B", 0, "", "unpack it first, with `gunzip`"},
    {"compressed with bzip2", "1AY&SY", 4, "", "unpack it first, with `bunzip2`"},
    {"compressed with xz", "\xFD\x37zXZ", 0, "", "unpack it first, with `unxz`"},
    {"compressed with Zstandard", "\x28\xB5\x2F\xFD", 0, "", "unpack it first, with `unzstd`"},
    {"a tar archive", "ustar\0"sv, 257, ".tar ", unpackFirst},
    {"a MATLAB 7.3 file", "MATLAB 7.3 MAT", 0, "", "read it with `h5py`, and save its arrays with `numpy.savez`"},
    {"a MATLAB file", "MATLAB 5.0 MAT", 0, ".mat ",
     "read it with `scipy.io.loadmat`, and save its arrays with `numpy.savez`"},
    {"HDF5", "\x89HDF", 0, ".h5 .hdf5 ", "read it with `h5py`, and save its arrays with `numpy.savez`"},
    {"NetCDF", "CDF\1", 0, ".nc ", "read it with `xarray.open_dataset`, and save its arrays with `numpy.savez`"},
    {"Parquet", "PAR1\x15", 0, ".parquet ", "convert it with `pandas.read_parquet(path).to_csv(...)`"},
    {"Arrow or Feather", "ARROW1\0"sv, 0, ".arrow .feather ",
     "convert it with `pandas.read_feather(path).to_csv(...)`"},
    {"GGUF", "GGUF\3", 0, ".gguf ", "read it with `gguf.GGUFReader`, and save its tensors with `numpy.savez`"},
    {"ONNX", "", 0, ".onnx ",
     "pass each of `onnx.load(path).graph.initializer` through `onnx.numpy_helper.to_array`, and save them with "
     "`numpy.savez`"},
    {"a protocol buffer", "", 0, ".pb ", "load it with ONNX or TensorFlow, and save its arrays with `numpy.savez`"},
    {"a TensorFlow Lite model", "TFL3", 4, ".tflite ",
     "get its tensors from an `Interpreter`, and save them with `numpy.savez`"},
    {"a Keras model", "", 0, ".keras ", "save `keras.saving.load_model(path).get_weights()` with `numpy.savez`"},
    {"MessagePack", "", 0, ".msgpack ",
     "read it with `flax.serialization.msgpack_restore`, and save its arrays with `numpy.savez`"},
    {"a joblib file", "", 0, ".joblib ", "if you trust it, `joblib.load` it, and save its arrays with `numpy.savez`"},
    {"FITS", "SIMPLE  =", 0, ".fits ", "save `astropy.io.fits.getdata(path)` with `numpy.save`"},
    {"a Matrix Market file", "%%MatrixMarket", 0, "", "save `scipy.io.mmread(path).toarray()` with `numpy.save`"},
    {"an SQLite database", "SQLite format 3", 0, "", "export a table with `sqlite3 -csv -header`"},
    {"a spreadsheet", "", 0, ".xlsx .xlsm .xls .ods ", saveSheet},
    {"a PNG image", "\x89PNG", 0, "", saveImage},
    {"a JPEG image", "\xFF\xD8\xFF", 0, "", saveImage},
    {"a TIFF image", "II*\0"sv, 0, ".tif .tiff ", saveImage},
    {"a WAV file", "WAVEfmt", 8, "", "save `scipy.io.wavfile.read(path)[1]` with `numpy.save`"},
    {"raw bytes without a dtype or a shape", "", 0, ".bin .raw ",
     "save `numpy.fromfile(path, dtype)` with `numpy.save`"},
    {"a zip archive of other files", "", 0, ".zip ", "unpack it, and compare the folders"},
});

template <typename Matches>
std::string describeFirstFormat(const Matches& matches) {
    const auto format = std::ranges::find_if(otherFormats, matches);
    return format == otherFormats.end() ? ""
                                        : fmt::format("it is {}, which is not read; {}", format->name, format->remedy);
}

} // namespace

std::string otherFormatByStart(std::string_view start) {
    return describeFirstFormat([&](const OtherFormat& format) {
        return !format.mark.empty() && start.substr(std::min(start.size(), format.markOffset)).starts_with(format.mark);
    });
}

std::string otherFormatBySuffix(const std::filesystem::path& path) {
    const std::string suffix = path.extension().string() + " ";
    return describeFirstFormat(
        [&](const OtherFormat& format) { return path.has_extension() && format.suffixes.find(suffix) != suffix.npos; });
}

} // namespace sleuth
