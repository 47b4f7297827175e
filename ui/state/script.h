#pragma once

#include "core/model/scenario.h"
#include "ui/state/source_file.h"

#include <QFileSystemWatcher>
#include <QTextDocument>
#include <QTimer>

namespace sleuth {

/// The open scenario and its text, kept in step with its file.
class Script : public QObject {
    Q_OBJECT
public:
    Script();

    /// One without a name closes the script.
    void open(Scenario scenario);
    /// A saved case's source: read-only, and not in step with any file.
    void showKept(Scenario scenario, SourceFile source);
    /// Drops the edits.
    void reload();
    /// An edited built-in scenario goes to a scratch file, which takes its place. Both throw std::runtime_error.
    void save();
    void saveAs(const QString& target);

    /// Makes a new file among the user's data, and returns its path. Throws std::runtime_error.
    [[nodiscard]] static QString writeScratchFile(const QString& namedLike, const QByteArray& contents);

    [[nodiscard]] bool isOpen() const { return !scenario_.name.empty(); }
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    [[nodiscard]] QString path() const;
    [[nodiscard]] bool isBuiltIn() const { return !scenario_.isModule && scenario_.name != scenario_.path; }
    [[nodiscard]] bool isKept() const { return kept_; }
    /// False for a module, and for a saved case's source.
    [[nodiscard]] bool hasFile() const { return !kept_ && !scenario_.path.empty(); }
    [[nodiscard]] const SourceFile& file() const { return file_; }
    [[nodiscard]] QTextDocument& document() { return document_; }
    [[nodiscard]] QString text() const;
    [[nodiscard]] bool isEditable() const;
    [[nodiscard]] bool hasEdits() const { return isEditable() && text() != file_.text; }
    /// Another program saved the file while there were edits here, so saving would undo its work.
    [[nodiscard]] bool isInConflict() const { return conflict_ && hasEdits(); }
    /// Does at once what the watcher would do in a moment.
    void noticeChanges();

Q_SIGNALS:
    /// Which scenario is open, or its text.
    void changed();
    /// The file now holds other bytes.
    void rewritten(bool byAnotherProgram);

private:
    void display(SourceFile source);
    void watch();

    Scenario scenario_;
    SourceFile file_;
    QTextDocument document_;
    QFileSystemWatcher watcher_;
    /// Editors save in several steps.
    QTimer settling_;
    bool conflict_ = false;
    bool kept_ = false;
};

} // namespace sleuth
