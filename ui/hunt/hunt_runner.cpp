#include "ui/hunt/hunt_runner.h"

#include "core/base/output_file.h"
#include "core/hunt/hunt_file.h"
#include "core/launch/output.h"
#include "ui/state/script.h"
#include "ui/support/plain_text.h"

#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

namespace sleuth {
namespace {

/// A hunt.json stands for its folder.
QString placeOf(const QString& path) {
    const QFileInfo file(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
    return file.fileName() == huntFileName ? file.path() : file.filePath();
}

} // namespace

HuntRunner::HuntRunner() {
    connect(&worker_, &Worker::failed, this, [this](const Message& why) {
        problem_ = sentenceFor(why);
        enter(Activity::None);
    });
}

QString HuntRunner::home() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/tensorsleuth/hunts";
}

void HuntRunner::start(HuntRequest request) {
    forget();
    hunt(std::move(request), nullptr);
}

void HuntRunner::open(const QString& path) {
    forget();
    const QString place = placeOf(path);
    trusted_ = place.startsWith(home() + "/");
    worker_.launch([this, place, json = path.toStdString()](const Worker::Report&, const std::stop_token&) {
        return [this, place, view = std::make_shared<const HuntView>(loadHunt(json))] {
            show(view, place);
            enter(Activity::None);
        };
    });
    enter(Activity::Reading);
}

void HuntRunner::resume(HuntRequest request) {
    request.resumes = true;
    request.folder = path_.toStdString();
    hunt(std::move(request), QFileInfo(path_).isDir() ? nullptr : view_);
}

void HuntRunner::stop() {
    worker_.stop();
    if (activity_ == Activity::Hunting)
        enter(Activity::Stopping);
}

void HuntRunner::forget() {
    view_.reset();
    path_.clear();
    problem_.clear();
    scratchScripts_.clear();
}

void HuntRunner::hunt(HuntRequest request, const HuntViewPtr& toKeepFirst) {
    request.parentFolder = home().toStdString();
    trusted_ = true;
    problem_.clear();
    stage_ = "Starting";
    secondsLeft_.reset();
    worker_.launch([this, request, toKeepFirst](const Worker::Report& report,
                                                const std::stop_token& stop) mutable -> std::function<void()> {
        if (!request.resumes || toKeepFirst)
            std::filesystem::create_directories(request.parentFolder);
        if (toKeepFirst) {
            request.folder = makeNumberedHuntFolder(request.parentFolder);
            saveHunt(toKeepFirst->hunt, request.folder);
            report([this, toKeepFirst, folder = fromUtf8(request.folder.native())] { show(toKeepFirst, folder); });
        }
        HuntViewPtr latest;
        const auto tell = [&](const HuntProgress& progress) {
            if (progress.hunt && (!latest || latest->hunt != *progress.hunt))
                latest = std::make_shared<const HuntView>(*progress.hunt);
            report([this, view = latest, folder = fromUtf8(progress.folder.native()), stage = fromUtf8(progress.stage),
                    secondsLeft = progress.secondsLeft] {
                stage_ = stage;
                secondsLeft_ = secondsLeft;
                if (view)
                    show(view, folder);
                emit changed();
            });
        };
        try {
            HuntResult result = runHunt(request, {.progress = tell}, stop);
            return [this, view = std::make_shared<const HuntView>(std::move(result.hunt)),
                    folder = fromUtf8(result.folder.native())] {
                show(view, folder);
                enter(Activity::None);
            };
        } catch (const Stopped&) {
            return [this] { enter(Activity::None); };
        }
    });
    enter(Activity::Hunting);
}

void HuntRunner::show(const HuntViewPtr& view, const QString& path) {
    view_ = view;
    if (std::exchange(path_, path) != path)
        emit located();
}

void HuntRunner::enter(Activity activity) {
    activity_ = activity;
    emit changed();
}

bool HuntRunner::isAt(const QString& path) const {
    return placeOf(path) == path_;
}

bool HuntRunner::canResume() const {
    return !busy() && view_ && view_->summary.cellsDone < view_->hunt.cells.size();
}

QString HuntRunner::progress() const {
    if (activity_ != Activity::Hunting)
        return activity_ == Activity::Stopping ? "Stopping…" : "";
    return (secondsLeft_ ? "About " + fromUtf8(describeDuration(*secondsLeft_)) + " left. " : "") + stage_ + "…";
}

QString HuntRunner::python() const {
    const QString python = view_ ? fromUtf8(view_->hunt.python) : QString();
    return QFileInfo::exists(python) ? python : QString();
}

QString HuntRunner::scriptOf(const Hit& hit) {
    const std::filesystem::path own = scriptPath(path_.toStdString(), hit);
    if (QFileInfo::exists(fromUtf8(own.native())))
        return fromUtf8(own.native());
    if (const QFileInfo folder(path_); folder.isDir() && folder.isWritable()) {
        replaceFile(own, hit.script);
        return fromUtf8(own.native());
    }
    QString& copy = scratchScripts_[hit.name];
    if (!QFileInfo::exists(copy))
        copy = Script::writeScratchFile(fromUtf8(own.native()), QByteArray::fromStdString(hit.script));
    return copy;
}

} // namespace sleuth
