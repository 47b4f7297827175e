#pragma once

#include <QTextBrowser>

namespace sleuth {

/// The installed copy of docs/.
[[nodiscard]] QString manualFolder();

/// One page of the manual, or a script that a page links to. Links to the web open in the browser.
class ManualView : public QTextBrowser {
public:
    ManualView();

    /// A path in the manual's folder, and perhaps a heading's anchor: "reference/verdicts.md#causes".
    void showPage(const QString& address);

    QVariant loadResource(int type, const QUrl& name) override;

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
