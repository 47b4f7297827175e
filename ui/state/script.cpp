#include "ui/state/script.h"

#include "ui/support/plain_text.h"

#include <QDir>
#include <QPlainTextDocumentLayout>
#include <QSaveFile>
#include <QStandardPaths>

namespace sleuth {
namespace {

constexpr int settlingMilliseconds = 150;

void write(const QString& path, const QByteArray& contents) {
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size() || !file.commit())
        throw std::runtime_error((path + " cannot be saved: " + file.errorString()).toStdString());
}

} // namespace

Script::Script() {
    document_.setDocumentLayout(new QPlainTextDocumentLayout(&document_));
    document_.setDefaultFont(codeFont());
    settling_.setSingleShot(true);
    settling_.setInterval(settlingMilliseconds);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
    connect(&settling_, &QTimer::timeout, this, &Script::noticeChanges);
    connect(&document_, &QTextDocument::contentsChanged, this, &Script::changed);
}

void Script::open(Scenario scenario) {
    scenario_ = std::move(scenario);
    kept_ = false;
    reload();
}

void Script::showKept(Scenario scenario, SourceFile source) {
    scenario_ = std::move(scenario);
    kept_ = true;
    display(std::move(source));
}

void Script::reload() {
    if (scenario_.isModule)
        display({.unreadable = "A module is run as `python -m` runs it. Lines that findings name are shown here."});
    else
        display(hasFile() ? SourceFile::read(path()) : SourceFile());
}

void Script::display(SourceFile source) {
    file_ = std::move(source);
    conflict_ = false;
    document_.setPlainText(file_.text);
    watch();
    emit changed();
}

void Script::watch() {
    if (!watcher_.files().isEmpty())
        watcher_.removePaths(watcher_.files());
    if (hasFile() && QFileInfo::exists(path()))
        watcher_.addPath(path());
}

void Script::noticeChanges() {
    if (!hasFile())
        return;
    watch(); // Saving by renaming ends a watch.
    SourceFile now = SourceFile::read(path());
    if (now.bytes == file_.bytes)
        return;
    if (hasEdits() && now.survivesEditing()) {
        file_ = std::move(now);
        conflict_ = true;
        emit changed();
    } else if (hasEdits()) {
        conflict_ = true;
    } else {
        reload();
    }
    emit rewritten(true);
}

void Script::save() {
    saveAs(isBuiltIn() ? writeScratchFile(path(), {}) : path());
}

void Script::saveAs(const QString& target) {
    const QByteArray before = file_.bytes;
    write(target, file_.encode(text()));
    if (isBuiltIn())
        scenario_.title = "Your copy of: " + scenario_.title;
    if (isBuiltIn() || target != path())
        scenario_.name = scenario_.path = target.toStdString();
    file_ = SourceFile::read(target);
    conflict_ = false;
    watch();
    emit changed();
    if (file_.bytes != before)
        emit rewritten(false);
}

QString Script::writeScratchFile(const QString& namedLike, const QByteArray& contents) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/tensorsleuth/scratch");
    folder.mkpath(".");
    const QFileInfo model(namedLike);
    for (int number = 1;; ++number) {
        QString target =
            folder.filePath(model.completeBaseName() + "_" + QString::number(number) + "." + model.suffix());
        if (!QFileInfo::exists(target)) {
            write(target, contents);
            return target;
        }
    }
}

QString Script::path() const {
    return fromUtf8(scenario_.path);
}

QString Script::text() const {
    // Not toPlainText, which would turn no-break spaces into others.
    return document_.toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

bool Script::isEditable() const {
    return hasFile() && file_.survivesEditing();
}

} // namespace sleuth
