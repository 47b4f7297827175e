#pragma once

#include <QTextBrowser>

namespace sleuth {

/// The installed docs/*.md.
[[nodiscard]] QString manualFolder();

/// One page of the manual. Its links lead to the others, or to the web browser.
class ManualView : public QTextBrowser {
public:
    ManualView();

    /// A file's name, and perhaps a heading's anchor: "verdicts.md#causes".
    void showPage(const QString& address);

protected:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void follow(const QUrl& link);
    void restyle();
    void fitPictures();
};

} // namespace sleuth
