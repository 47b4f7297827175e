#pragma once

#include "ui/state/investigator.h"
#include "ui/state/script.h"
#include "ui/state/selection.h"

namespace sleuth {

/// The open script, its investigation and the results, with what ties them: which text a verdict is about.
class Inquiry : public QObject {
    Q_OBJECT
public:
    enum class Stage { NotRun, Running, VerdictSoFar, Concluded };

    Inquiry();

    Script script;
    Selection selection;
    Investigator investigator;

    /// Forgets the results. An empty name closes the script. Throws CannotRun.
    void open(const std::string& pathOrName);
    /// Runs the script as it is on disk. Takes all but the scenario from `options`.
    void run(Request options);

    /// Requires `canMemcheck`.
    void memcheck();

    /// Memcheck runs the script again, so it must still be the one that was judged.
    [[nodiscard]] bool canMemcheck() const;
    [[nodiscard]] Stage stage() const { return stage_; }
    /// False once the text has changed, so that the verdict's line numbers may be wrong.
    [[nodiscard]] bool textIsAsRun() const {
        return script.file().bytes == attempt_.bytes && script.text() == attempt_.text;
    }
    /// What the last edit did to the findings, or that the verdict is older than the text. May be empty.
    [[nodiscard]] QString remark() const;

Q_SIGNALS:
    void changed();

private:
    struct Attempt {
        Request request;
        QString text;
        /// A compiled program has these, and no text.
        QByteArray bytes;
        CasePtr found;
    };

    void enter(Stage stage, const CasePtr& found);
    void conclude(const CasePtr& found);

    Stage stage_ = Stage::NotRun;
    Attempt attempt_;
    /// The last one that came to a verdict, which a typing error in between must not displace.
    Attempt judged_;
    QString remark_;
};

} // namespace sleuth
