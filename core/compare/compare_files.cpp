#include "core/compare/compare_files.h"

#include "core/compare/digits.h"
#include "core/compare/pairing.h"
#include "core/compare/table_digits.h"
#include "core/engine/judge/judge.h"
#include "core/formats/mapped_file.h"
#include "core/formats/printed_file.h"
#include "core/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <set>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

constexpr std::size_t mostFilesReadAtOnce = 4;
constexpr std::size_t mostGapsTold = 20;

/// How far a comparison went.
struct Coverage {
    /// What was not compared, or not wholly.
    std::vector<Message> gaps;
    bool hasPrints = false;
};

void replaceByCopy(DenseArray& array) {
    array.bytes = Blob(collectBytes(array.bytes.size(), [&](const ByteSink& sink) { sink(array.bytes.read().view); }));
}

TensorFile readKeeping(const fs::path& path, Keeping keeping, const std::stop_token& stop) {
    TensorFile file = readTensorFile(path, stop);
    for (NamedTensor& tensor : file.tensors) {
        if (keeping == Keeping::Mappings || tensor.printed)
            continue;
        readingIn(path.string(), [&] {
            throwIfStopped(stop);
            replaceByCopy(tensor.value.values);
            for (auto& [name, part] : tensor.value.parts)
                replaceByCopy(part);
        });
    }
    return file;
}

std::vector<TensorFile> readFiles(const std::vector<fs::path>& paths, Keeping keeping, const std::stop_token& stop) {
    std::vector<TensorFile> files;
    std::deque<std::future<TensorFile>> reading;
    for (auto next = paths.begin(); files.size() < paths.size(); reading.pop_front()) {
        for (; next != paths.end() && reading.size() < mostFilesReadAtOnce; ++next)
            reading.push_back(std::async(std::launch::async, readKeeping, *next, keeping, stop));
        files.push_back(reading.front().get());
    }
    return files;
}

/// One file as a run.
struct Source {
    RunPtr run;
    std::unordered_map<std::string, const NamedTensor*> tensors;
    std::set<std::string> unread;
};

Source sourceOf(const TensorFile& file, const fs::path& path, int number) {
    const auto run = std::make_shared<Run>();
    run->number = number;
    run->conditions.process = Process::Natural;
    run->savedAs = path;
    Source source{run};
    std::error_code ignored;
    const bool isFolder = fs::is_directory(path, ignored);
    for (const NamedTensor& tensor : file.tensors) {
        run->add({.name = tensor.name,
                  .role = tensor.print || tensor.columns ? Role::Printed : Role::Saved,
                  .at = tensor.print && !isFolder ? SourceLine{path, tensor.print->tensor.line} : SourceLine(),
                  .value = tensor.value});
        source.tensors[tensor.name] = &tensor;
    }
    for (const UnreadTensor& unread : file.unread) {
        run->omissions.push_back({unread.name, Role::Saved, unread.reason});
        source.unread.insert(unread.name);
    }
    return source;
}

class FileComparer {
public:
    FileComparer(const std::vector<Source>& sources, std::optional<Tolerance> tolerance, Coverage& coverage)
        : sources_(sources), tolerance_(tolerance), coverage_(coverage) {}

    /// Requires that some file has it.
    CaptureReport reportOn(const std::string& name) {
        // Files that hold bits must not be compared with each other through a print.
        const Source& reference = *std::ranges::min_element(sources_, {}, [&](const Source& source) {
            const auto found = source.tensors.find(name);
            return found == source.tensors.end()                    ? 3
                   : holdsShownOnly(*found->second)                 ? 2
                   : found->second->print || found->second->columns ? 1
                                                                    : 0;
        });
        Finding changed{.cause = Cause::Differs};
        Finding reshaped{.cause = Cause::Differs, .reshaped = true};
        Finding missing{.cause = Cause::Differs, .missing = true};
        const NamedTensor& ours = *reference.tensors.at(name);
        std::string gap;
        for (const Source& source : sources_) {
            const Contrast contrast{reference.run, source.run};
            const auto found = source.tensors.find(name);
            if (found == source.tensors.end() && !source.unread.contains(name) && !ours.incidental &&
                !missing.example.varied)
                missing.example = contrast;
            if (found == source.tensors.end() || &source == &reference)
                continue;
            coverage_.hasPrints |= ours.printed || found->second->printed;
            DigitDifference result = compare(ours, *found->second);
            if (!result.gap.empty())
                gap = std::move(result.gap);
            if (result.difference.reshaped && !reshaped.example.varied)
                reshaped.example = contrast;
            addElements(changed, std::move(result.difference.elements), contrast);
        }
        if (!gap.empty())
            coverage_.gaps.push_back(say("partly-compared", name, gap));

        CaptureReport report{*reference.run->find(name)};
        for (Finding* finding : {&changed, &reshaped, &missing})
            if (finding->example.varied)
                report.findings.push_back(std::move(*finding));
        return report;
    }

private:
    [[nodiscard]] DigitDifference compare(const NamedTensor& reference, const NamedTensor& other) const {
        if (reference.print || other.print)
            return compareDigits(reference, other,
                                 reference.columns || other.columns ? tolerance_.value_or(Tolerance()) : tolerance_);
        if (reference.columns || other.columns)
            return {compareWithTable(reference, other, tolerance_.value_or(Tolerance()))};
        return {tolerance_ ? compareWithin(reference.value, other.value, *tolerance_)
                           : compareBits(reference.value, other.value)};
    }

    static void addElements(Finding& finding, ElementSet elements, const Contrast& contrast) {
        if (elements.empty())
            return;
        if (finding.elements.empty() || elements.first() < finding.elements.first())
            finding.example = contrast;
        finding.elements = finding.elements.empty() ? std::move(elements) : finding.elements | elements;
    }

    const std::vector<Source>& sources_;
    std::optional<Tolerance> tolerance_;
    Coverage& coverage_;
};

bool haveSameBytes(const fs::path& one, const fs::path& other) {
    try {
        return fs::is_regular_file(one) && fs::is_regular_file(other) && fs::file_size(one) == fs::file_size(other) &&
               textOf(mapFile(one).view) == textOf(mapFile(other).view);
    } catch (const std::runtime_error&) {
        return false;
    }
}

/// A file that we cannot read may hold the very result, so it passes only if every folder has the same.
void coverOtherFiles(const std::vector<TensorFile>& files, const std::vector<fs::path>& paths,
                     const std::stop_token& stop, Coverage& coverage) {
    std::set<std::string> names;
    std::vector<fs::path> folders;
    std::error_code ignored;
    for (std::size_t index = 0; index < files.size(); ++index) {
        names.insert(files[index].otherFiles.begin(), files[index].otherFiles.end());
        if (fs::is_directory(paths[index], ignored))
            folders.push_back(paths[index]);
    }
    for (const std::string& name : names) {
        const auto isSameIn = [&](const fs::path& folder) {
            return !stop.stop_requested() && haveSameBytes(folders[0] / name, folder / name);
        };
        if (!std::all_of(folders.begin() + 1, folders.end(), isSameIn))
            coverage.gaps.push_back(say("file-unread", name));
    }
}

void concludeComparison(Coverage coverage, Case& found) {
    found.complete = coverage.gaps.empty();
    if (const std::size_t count = coverage.gaps.size(); count > mostGapsTold) {
        coverage.gaps.resize(mostGapsTold);
        coverage.gaps.push_back(say("more-not-compared", count - mostGapsTold));
    }
    for (Message& gap : coverage.gaps)
        found.doubts.push_back({Doubt::Kind::NotCompared, std::move(gap)});
    judge(found);
    if (coverage.hasPrints && found.verdict != Verdict::Stable) // A stable case's reason says it.
        found.notes.push_back(say("compared-by-digits"));
    const auto differsAsBytes = [](const CaptureReport& report) {
        const DType& dtype = report.capture.value.dtype();
        return dtype.kind() == DType::Kind::Opaque && dtype.name() != "text" && !report.findings.empty() &&
               !report.findings[0].elements.empty();
    };
    if (const auto opaque = std::ranges::find_if(found.captures, differsAsBytes); opaque != found.captures.end())
        found.notes.push_back(say("compared-as-bytes", opaque->capture.name, opaque->capture.value.dtype().name()));
}

void compareRead(std::vector<TensorFile> files, const std::vector<fs::path>& paths, std::optional<Tolerance> tolerance,
                 const std::stop_token& stop, Case& found) {
    found.notes = pairUp(files);
    Coverage coverage;
    std::vector<Source> sources;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const std::string path = paths[index];
        sources.push_back(sourceOf(files[index], path, static_cast<int>(index + 1)));
        found.runs.push_back(sources.back().run);
        for (const std::string& note : files[index].notes)
            found.notes.push_back(say("about-file", path, note));
        for (const UnreadTensor& unread : files[index].unread)
            coverage.gaps.push_back(say("tensor-unread", unread.name, path, unread.reason));
        std::error_code ignored;
        if (index > 0 && fs::equivalent(paths[0], path, ignored))
            found.notes.push_back(say("same-file", paths[0].string(), path));
    }

    coverOtherFiles(files, paths, stop, coverage);
    FileComparer comparer(sources, tolerance, coverage);
    std::set<std::string> names;
    for (const RunPtr& run : found.runs)
        for (const Capture& capture : run->captures)
            if (names.insert(capture.name).second && !stop.stop_requested())
                found.captures.push_back(comparer.reportOn(capture.name));
    if (found.captures.size() < names.size())
        coverage.gaps.insert(coverage.gaps.begin(), say("stopped-comparing", found.captures.size(), names.size()));
    concludeComparison(std::move(coverage), found);
}

} // namespace

Case compareFiles(const std::vector<fs::path>& paths, std::optional<Tolerance> tolerance, const std::stop_token& stop,
                  Keeping keeping) {
    if (paths.size() < 2)
        throw std::invalid_argument("name two or more files or folders to compare");
    const auto start = std::chrono::steady_clock::now();
    const ComparedFiles files{{paths.begin(), paths.end()}, tolerance};
    Case found{.scenario = {.name = fmt::format("{}", fmt::join(files.paths, ", "))}, .files = files};
    try {
        compareRead(readFiles(paths, keeping, stop), paths, tolerance, stop, found);
    } catch (const BadFile&) {
        if (!stop.stop_requested())
            throw;
        found.doubts.push_back({Doubt::Kind::Runs, say("stopped-reading")});
        judge(found);
    }
    found.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return found;
}

} // namespace sleuth
