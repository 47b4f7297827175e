#include "ui/start/recent_list.h"

#include "core/lessons/workbook.h"
#include "ui/support/icons.h"

#include <QFileInfo>
#include <QSettings>

namespace sleuth {
namespace {

constexpr int mostRecentFiles = 10;
constexpr auto recentSetting = "recentFiles";

QStringList recentFiles() {
    return QSettings().value(recentSetting).toStringList();
}

} // namespace

RecentList::RecentList() : EntryList("recentFiles") {
    setPlaceholder("Your files and results will be listed here.");
    fill();
}

void RecentList::addFile(const QString& path) {
    QStringList paths = QStringList(QFileInfo(path).absoluteFilePath()) + recentFiles();
    paths.removeDuplicates();
    paths.removeIf([](const QString& each) { return isInWorkbook(each.toStdString()); });
    QSettings().setValue(recentSetting, paths.mid(0, mostRecentFiles));
    fill();
}

void RecentList::removeFile(const QString& path) {
    QStringList paths = recentFiles();
    paths.removeAll(QFileInfo(path).absoluteFilePath());
    QSettings().setValue(recentSetting, paths);
    fill();
}

void RecentList::setResults(std::vector<Result> results) {
    results_ = std::move(results);
    fill();
}

void RecentList::fill() {
    clear();
    QStringList paths = recentFiles();
    for (const Result& result : results_) {
        if (isInWorkbook(result.key.toStdString()))
            continue;
        paths.removeAll(result.key);
        addEntry(result.name, "Back to the results of " + result.extent, icon("history", QPalette::Link))
            ->setData(Qt::UserRole, result.key);
    }
    for (const QString& path : paths)
        addEntry(QFileInfo(path).fileName(), QFileInfo(path).path(),
                 icon(path.endsWith(".sleuth") ? "work" : "description", QPalette::PlaceholderText))
            ->setData(Qt::UserRole, path);
}

} // namespace sleuth
