#pragma once

#include "core/hunt/run_hunt.h"
#include "core/hunt/view/hunt_view.h"
#include "ui/support/worker.h"

#include <map>

namespace sleuth {

/// The window's one hunt. It is run or read on a worker, and goes on whatever page is shown.
class HuntRunner : public QObject {
    Q_OBJECT
public:
    enum class Activity { None, Reading, Hunting, Stopping };

    HuntRunner();

    /// Where the window keeps its hunts, each in a numbered folder.
    [[nodiscard]] static QString home();

    /// These two forget the hunt on show, which stays in its folder.
    void start(HuntRequest request);
    /// Takes a hunt's folder or its JSON. Runs nothing.
    void open(const QString& path);
    /// Requires `canResume`. The hunt has its own settings.
    void resume(HuntRequest request);
    void stop();

    /// Writes the script if it is not there. Throws std::runtime_error.
    [[nodiscard]] QString scriptOf(const Hit& hit);

    [[nodiscard]] Activity activity() const { return activity_; }
    [[nodiscard]] bool busy() const { return activity_ != Activity::None; }
    [[nodiscard]] bool hunting() const { return activity_ >= Activity::Hunting; }
    [[nodiscard]] bool canResume() const;
    /// Null until the operators are listed.
    [[nodiscard]] const HuntViewPtr& view() const { return view_; }
    /// Its folder; or the JSON that was opened, if that is no folder's hunt.json. Empty until there is one.
    [[nodiscard]] const QString& path() const { return path_; }
    [[nodiscard]] bool isAt(const QString& path) const;
    /// What is being done and how long it may take, while `hunting`.
    [[nodiscard]] QString progress() const;
    /// Why it could not begin, go on or be read, as a sentence. May be empty.
    [[nodiscard]] const QString& problem() const { return problem_; }
    /// The hunt's, or empty if this machine does not have it.
    [[nodiscard]] QString python() const;

    /// False for a hunt that this window did not make: its interpreter and its code are a stranger's.
    [[nodiscard]] bool isTrusted() const { return trusted_; }
    void trust() { trusted_ = true; }

Q_SIGNALS:
    void changed();
    /// A hunt was read, or has got its folder.
    void located();

private:
    void forget();
    void hunt(HuntRequest request, const HuntViewPtr& toKeepFirst);
    void show(const HuntViewPtr& view, const QString& path);
    void enter(Activity activity);

    Activity activity_ = Activity::None;
    HuntViewPtr view_;
    QString path_;
    QString stage_;
    std::optional<double> secondsLeft_;
    QString problem_;
    bool trusted_ = false;
    /// By the hit's name, for a hunt that has no folder to write to.
    std::map<std::string, QString> scratchScripts_;
    Worker worker_;
};

} // namespace sleuth
