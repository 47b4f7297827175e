#pragma once

#include "core/model/source_line.h"

#include <QLabel>

#include <vector>

namespace sleuth {

struct Case;

/// Shows a sentence of ours, with its `names` set as code and its file:line as links. All else stays text.
class RichLabel : public QLabel {
    Q_OBJECT
public:
    explicit RichLabel(const QString& name);

    /// Only the files of this case become links, from the next words on. May be null.
    void setCase(const Case* found);
    void setWords(const QString& words);

Q_SIGNALS:
    void lineChosen(const sleuth::SourceLine& at);

private:
    std::vector<std::string> files_;
    std::vector<SourceLine> lines_;
};

} // namespace sleuth
