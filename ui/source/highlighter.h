#pragma once

#include <QSyntaxHighlighter>

namespace sleuth {

/// Colours the keywords, numbers, strings and comments of Python, or of C and C++.
class Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    void setStyle(bool python, bool dark);

protected:
    void highlightBlock(const QString& text) override;

private:
    bool python_ = true;
    bool dark_ = false;
};

} // namespace sleuth
