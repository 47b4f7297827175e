#include "ui/help/manual_view.h"

#include "core/base/installation.h"
#include "ui/support/plain_text.h"
#include "ui/support/text_scale.h"
#include "ui/support/theme.h"

#include <QDesktopServices>
#include <QEvent>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>

namespace sleuth {
namespace {

/// As GitHub makes it, which is what the pages' links are written for.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// A cursor on each stretch of text that has one format. They are collected first, since a change merges stretches.
QList<QTextCursor> stretchesOf(QTextDocument* document) {
    QList<QTextCursor> stretches;
    for (QTextBlock block = document->begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            QTextCursor& cursor = stretches.emplace_back(document);
            cursor.setPosition(part.fragment().position());
            cursor.setPosition(cursor.position() + part.fragment().length(), QTextCursor::KeepAnchor);
        }
    }
    return stretches;
}

bool isScript(const QUrl& file) {
    return file.path().endsWith(".py");
}

void styleTable(QTextTable& table, const QColor& rule) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderBrush(rule);
    format.setCellSpacing(0);
    format.setCellPadding(scaled(5));
    format.setTopMargin(scaled(6));
    format.setBottomMargin(scaled(6));
    table.setFormat(format);
}

} // namespace

QString manualFolder() {
    return fromUtf8((dataFolder() / "docs").native());
}

ManualView::ManualView() {
    setObjectName("manualPage");
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, &ManualView::follow);
}

void ManualView::showPage(const QString& address) {
    setSource(QUrl::fromLocalFile(manualFolder() + "/").resolved(QUrl(address)));
}

void ManualView::follow(const QUrl& link) {
    if (link.scheme().startsWith("http"))
        QDesktopServices::openUrl(link);
    else if (const QUrl page = source().resolved(link);
             (page.path().endsWith(".md") || isScript(page)) && QFileInfo::exists(page.toLocalFile()))
        setSource(page);
}

QVariant ManualView::loadResource(int type, const QUrl& name) {
    QVariant contents = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::MarkdownResource || !isScript(name))
        return contents;
    return QString("# `%1`\n\n```python\n%2```\n").arg(name.fileName(), contents.toString());
}

void ManualView::doSetSource(const QUrl& url, QTextDocument::ResourceType /*type*/) {
    QTextBrowser::doSetSource(url, QTextDocument::MarkdownResource);
    restyle();
    if (url.hasFragment())
        scrollToAnchor(url.fragment());
}

void ManualView::restyle() {
    const QColor base = palette().color(QPalette::Base);
    const QColor ink = palette().color(QPalette::Text);
    document()->setDocumentMargin(scaled(18));
    QTextCursor batch(document());
    batch.beginEditBlock();
    for (QTextCursor& stretch : stretchesOf(document())) {
        QTextCharFormat format = stretch.charFormat();
        QTextBlockFormat block = stretch.blockFormat();
        const bool isListing = block.hasProperty(QTextFormat::BlockCodeLanguage);
        if (isListing || format.hasProperty(QTextFormat::FontFamilies)) { // Only code names its font.
            format.clearProperty(QTextFormat::FontPointSize);
            format.setFontFamilies(codeFont().families());
        }
        if (!format.anchorHref().isEmpty())
            format.setForeground(palette().color(QPalette::Link));
        if (block.headingLevel() > 0) {
            format.setAnchor(true);
            format.setAnchorNames({anchorOf(stretch.block().text())});
            block.setTopMargin(scaled(18));
            block.setBottomMargin(scaled(6));
        }
        stretch.setCharFormat(format);
        stretch.setBlockFormat(block);
    }
    // By line, since an empty one has no stretch.
    for (QTextBlock line = document()->begin(); line.isValid(); line = line.next()) {
        if (QTextBlockFormat format = line.blockFormat(); format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setBackground(blend(base, ink, 0.07));
            format.setNonBreakableLines(false);
            QTextCursor(line).setBlockFormat(format);
        }
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames())
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table, blend(base, ink, 0.25));
    batch.endEditBlock();
    fitPictures();
}

void ManualView::fitPictures() {
    const double room = viewport()->width() - 2 * document()->documentMargin() - 2;
    for (QTextCursor& stretch : stretchesOf(document())) {
        if (QTextImageFormat picture = stretch.charFormat().toImageFormat(); picture.isValid()) {
            const QUrl file = source().resolved(QUrl(picture.name()));
            QImage image(file.toLocalFile());
            if (image.isNull() || room < 1)
                continue;
            picture.setWidth(std::min<double>(room, scaled(image.width())));
            // The view's own scaling would make the text in a screenshot ragged.
            image = image.scaledToWidth(qRound(picture.width() * devicePixelRatioF()), Qt::SmoothTransformation);
            document()->addResource(QTextDocument::ImageResource, file, image);
            stretch.setCharFormat(picture);
        }
    }
}

void ManualView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        restyle();
}

void ManualView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    fitPictures();
}

} // namespace sleuth
