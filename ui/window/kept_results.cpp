#include "ui/window/kept_results.h"

#include "ui/support/plain_text.h"

#include <QDir>
#include <QFileInfo>

namespace sleuth {
namespace {

std::size_t baselineBytes(const Case& found) {
    std::size_t bytes = 0;
    for (const Capture& capture : found.runs.front()->captures)
        bytes += capture.value.values.bytes.size();
    return bytes;
}

} // namespace

std::optional<KeptResults::Entry> KeptResults::entryOf(const CurrentCase& current, const ExpectedAnswers& expected) {
    const CasePtr found = current.concluded();
    if (!found || found->runs.empty() || !current.ranHere())
        return std::nullopt;
    Entry entry{.name = current.name(), .subject = current.subject(), .found = found};
    if (entry.subject == CurrentCase::Subject::Files) {
        entry.comparison = current.comparison();
        entry.key = "files:" + entry.comparison.paths.join('\n');
    } else if (entry.subject == CurrentCase::Subject::SavedCase) {
        entry.key = "case:" + entry.name;
    } else {
        const Script& script = current.script;
        const bool byName = script.isBuiltIn() || script.scenario().isModule;
        const QString name = byName ? fromUtf8(script.scenario().name) : QFileInfo(script.path()).absoluteFilePath();
        entry.key = script.scenario().isModule ? "module:" + name : name;
        entry.attempt = current.attempt();
        entry.request = entry.attempt.request;
        entry.request.scenario = name.toStdString();
        entry.request.isModule = script.scenario().isModule;
        entry.expected = expected;
        entry.folder = QDir::currentPath();
    }
    return entry;
}

bool KeptResults::keep(Entry entry) {
    std::erase_if(entries_, [&](const Entry& each) { return each.key == entry.key; });
    std::size_t bytes = baselineBytes(*entry.found);
    for (const Entry& each : entries_)
        bytes += baselineBytes(*each.found);
    if (bytes > mostBytes_)
        return false;
    entries_.insert(entries_.begin(), std::move(entry));
    return true;
}

std::optional<KeptResults::Entry> KeptResults::take(const QString& pathOrKey) {
    const QFileInfo file(pathOrKey);
    const auto place = std::ranges::find(entries_, file.isFile() ? file.absoluteFilePath() : pathOrKey, &Entry::key);
    if (place == entries_.end())
        return std::nullopt;
    Entry entry = std::move(*place);
    entries_.erase(place);
    return entry;
}

} // namespace sleuth
