#include "ui/source/highlighter.h"

#include <QRegularExpression>

namespace sleuth {
namespace {

/// The groups of a language's pattern.
enum Token { LongOpener = 1, Comment, String, Keyword, Number };

QRegularExpression patternOf(const QString& longOpener, const QString& comment, const QString& keywords) {
    return QRegularExpression("(" + longOpener + ")|(" + comment + R"(.*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\b()" +
                              keywords.split(' ').join('|') + R"()\b|(\b\d[\w.]*))");
}

} // namespace

void Highlighter::setStyle(bool python, bool dark) {
    if (std::pair(python_, dark_) == std::pair(python, dark))
        return;
    python_ = python;
    dark_ = dark;
    rehighlight();
}

void Highlighter::highlightBlock(const QString& text) {
    static const QRegularExpression python =
        patternOf(R"("""|''')", "#",
                  "and as assert async await break class continue def del elif else except False finally for from "
                  "global if import in is lambda None nonlocal not or pass raise return True try while with yield");
    static const QRegularExpression cpp =
        patternOf(R"(/\*)", "//",
                  "auto bool break case char class const constexpr continue delete do double else enum false float for "
                  "if include int long namespace new nullptr return sizeof static struct switch template throw true "
                  "try typename unsigned using void while");
    // A block's state is the position here of what opened the string or comment that runs on past its end.
    static const QStringList openers{R"(""")", "'''", "/*"};
    static const QStringList closers{R"(""")", "'''", "*/"};
    const auto paint = [this](qsizetype begin, qsizetype end, int token) {
        constexpr std::array<QRgb, 4> light{0x66707a, 0x1a7046, 0x7b30a8, 0x1a5fb4};
        constexpr std::array<QRgb, 4> dark{0x939ca8, 0x8fd0a5, 0xd3a3f5, 0x86bdf7};
        setFormat(static_cast<int>(begin), static_cast<int>(end - begin),
                  QColor((dark_ ? dark : light).at(static_cast<std::size_t>(token - Comment))));
    };

    int open = previousBlockState();
    qsizetype begin = 0;
    for (qsizetype at = 0; at < text.size();) {
        if (open >= 0) {
            const qsizetype close = text.indexOf(closers[open], at);
            at = close < 0 ? text.size() : close + closers[open].size();
            paint(begin, at, python_ ? String : Comment);
            open = close < 0 ? open : -1;
            continue;
        }
        const QRegularExpressionMatch match = (python_ ? python : cpp).match(text, at);
        if (!match.hasMatch())
            break;
        begin = match.capturedStart();
        at = match.capturedEnd();
        if (match.lastCapturedIndex() == LongOpener)
            open = static_cast<int>(openers.indexOf(match.captured()));
        paint(begin, at, open >= 0 ? String : match.lastCapturedIndex());
    }
    setCurrentBlockState(open);
}

} // namespace sleuth
