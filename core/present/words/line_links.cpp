#include "core/present/words/line_links.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <set>

namespace sleuth {
namespace {

/// What may stand between a file's name and a line's number.
constexpr std::array<std::string_view, 2> beforeLineNumber{":", "\", line "};

bool isPathLetter(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return byte > 127 || std::isalnum(byte) != 0 || std::string_view("/._-+~#").find(letter) != std::string_view::npos;
}

/// Either may be the longer, since either may be relative. A space in a folder's name cuts the written one short.
bool mayBeOneFile(const std::string& written, const std::string& file) {
    const std::string normal = std::filesystem::path(written).lexically_normal();
    const std::string known = std::filesystem::path(file).lexically_normal();
    return ("/" + known).ends_with("/" + normal) || ("/" + normal).ends_with("/" + known) ||
           known.ends_with(" " + normal);
}

std::optional<LineLink> linkAt(std::string_view text, std::size_t begin, std::size_t nameEnd, const std::string& file) {
    if (text.substr(0, nameEnd).ends_with(file)) // Whatever letters its folders have.
        begin = nameEnd - file.size();
    while (begin > 0 && isPathLetter(text[begin - 1]))
        --begin;
    for (const std::string_view joint : beforeLineNumber) {
        if (!text.substr(nameEnd).starts_with(joint))
            continue;
        int line = 0;
        const char* end = std::from_chars(text.data() + nameEnd + joint.size(), text.data() + text.size(), line).ptr;
        if (line > 0 && mayBeOneFile(std::string(text.substr(begin, nameEnd - begin)), file))
            return LineLink{begin, static_cast<std::size_t>(end - text.data()), {file, line}};
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string> userFilesOf(const Case& found) {
    std::set<std::string> paths{found.scenario.path};
    for (const auto& [path, text] : found.sources)
        paths.insert(path);
    for (const OriginPtr& origin : originsOf(found))
        paths.insert({origin->allocated.at.file, origin->decidingEvent().at.file,
                      origin->culprit ? origin->culprit->at.file : ""});
    for (const RunPtr& run : found.runs) {
        paths.insert(run->outcome.at.file);
        for (const auto& [name, test] : run->tests)
            paths.insert(test.at.file);
    }
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const auto isFuller = [&](const std::string& other) {
            return other != path && mayBeOneFile(path, other) && other.size() > path.size();
        };
        if (!path.empty() && std::ranges::none_of(paths, isFuller))
            files.push_back(path);
    }
    return files;
}

std::vector<LineLink> findLineLinks(std::string_view text, std::span<const std::string> files) {
    std::map<std::size_t, std::vector<LineLink>> byEnd;
    for (const std::string& file : files) {
        const std::string name = file.substr(file.find_last_of('/') + 1);
        for (std::size_t at = text.find(name); !name.empty() && at != std::string::npos; at = text.find(name, at + 1))
            if (const auto link = linkAt(text, at, at + name.size(), file))
                byEnd[link->end].push_back(*link);
    }
    std::vector<LineLink> links;
    for (const auto& [end, candidates] : byEnd)
        if (candidates.size() == 1 && (links.empty() || links.back().end <= candidates[0].begin))
            links.push_back(candidates[0]);
    return links;
}

std::optional<Obstacle> obstacleOf(const Case& found) {
    const std::string& details = found.details;
    std::vector<std::string> files = userFilesOf(found);
    // Python names the file first, which may be a notebook's cell, and the error last.
    if (constexpr std::string_view opening = "  File \""; details.starts_with(opening)) {
        files = {details.substr(opening.size(), details.find("\", line ") - opening.size())};
        const std::vector<LineLink> links = findLineLinks(details, files);
        const std::string whole = details.substr(0, details.find_last_not_of('\n') + 1);
        if (!links.empty())
            return Obstacle{links.front().at, whole.substr(whole.find_last_of('\n') + 1)};
    }
    // A compiler also names the lines of its warnings and notes.
    for (const LineLink& link : findLineLinks(details, files)) {
        const std::string rest = details.substr(link.end, details.find('\n', link.end) - link.end);
        if (const std::size_t error = rest.find(" error: "); error != std::string::npos)
            return Obstacle{link.at, rest.substr(error + 1)};
    }
    return std::nullopt;
}

} // namespace sleuth
