// The input is a manifest, since checksums would turn away nearly every changed archive. Its arrays come from the kept
// case of format 1, whose own manifest, with its long lists shortened, starts the corpus.

#include "core/casefile/load.h"
#include "core/formats/mapped_file.h"
#include "core/formats/zip_reader.h"
#include "core/present/terminal/element_map.h"
#include "tests/fuzz/reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sleuth;
    static const ZipReader archive(
        mapFile(std::filesystem::path(__FILE__).parent_path().parent_path() / "formats/kept/format-1.sleuth"));
    Case found;
    try {
        found = decodeCase({reinterpret_cast<const char*>(data), size}, archive);
    } catch (const BadFile&) {
        return 0;
    }
    for (const RunPtr& run : found.runs)
        for (const Capture& capture : run->captures)
            readEnds(capture.value);
    for (const CaptureReport& report : found.captures) {
        (void)mapElements(report.capture.value.shape, report.findings, 12, 36);
        for (const Finding& finding : report.findings)
            (void)describe(finding, report.capture);
    }
    for (const RunFinding& finding : found.findings)
        (void)describe(finding);
    return 0;
}
