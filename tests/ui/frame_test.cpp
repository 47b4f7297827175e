#include "tests/ui/driver.h"
#include "tests/ui/suites.h"
#include "ui/support/text_scale.h"

#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProcess>
#include <QScopeGuard>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSpinBox>
#include <QTest>
#include <QTextBrowser>
#include <QWindow>

namespace sleuth {
namespace {

constexpr QSize smallScreen(1024, 700);

void resizeTo(Driver& user, QSize size) {
    user.window.resize(size);
    user.waitUntil([&] { return user.window.windowHandle()->size() == user.window.size(); });
    user.settle();
}

QList<QRect> placesOfButtons(const Driver& user) {
    QList<QRect> places;
    for (const char* name : {"runButton", "stopButton", "saveCaseButton", "exportButton"}) {
        const auto& button = user.find<QAbstractButton>(name);
        places << QRect(button.mapTo(&user.window, QPoint()), button.isVisible() ? button.size() : QSize());
    }
    return places;
}

int countLightPixels(const QImage& image) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            count += image.pixelColor(x, y).lightness() > 160 ? 1 : 0;
    return count;
}

} // namespace

void FrameTest::theToolbarNeverMoves() {
    Driver user;
    resizeTo(user, smallScreen);
    const QList<QRect> places = placesOfButtons(user);
    user.trigger("hunt");
    user.find<QLineEdit>("huntCalls").setText(user.folder.filePath("absent.py"));
    user.trigger("startHunt");
    QCOMPARE(placesOfButtons(user), places);
    user.settle();
    user.runScript(halfWritten);
    user.find<QSpinBox>("naturalRuns").setValue(100);
    user.willChoose({user.folder.filePath("found")});
    user.trigger("saveCase");
    user.settle();
    QCOMPARE(placesOfButtons(user), places);
    user.drop({user.folder.filePath("found.sleuth")});
    QCOMPARE(user.find<QAbstractButton>("runButton").text(), "Run again");
    QCOMPARE(placesOfButtons(user), places);
}

void FrameTest::saveAndExportShowInANarrowDarkWindow() {
    Driver user;
    user.trigger("darkTheme");
    const auto restore = qScopeGuard([&] { user.trigger("systemTheme"); });
    user.runScript("print(np.ones(2))\n");
    for (const QSize size : {smallScreen, QSize(700, 500)}) {
        resizeTo(user, size);
        for (const QRect& place : placesOfButtons(user).last(2)) {
            QVERIFY(user.window.rect().contains(place));
            QVERIFY(countLightPixels(user.window.grab(place).toImage()) > 20);
        }
    }
}

void FrameTest::aLessonFitsASmallWindow() {
    Driver user;
    resizeTo(user, smallScreen);
    const auto& pages = user.find<QScrollArea>("pages");
    const auto overflow = [&] {
        return QSize(pages.horizontalScrollBar()->maximum(), pages.verticalScrollBar()->maximum());
    };
    QCOMPARE(overflow(), QSize(0, 0));
    user.window.openLesson("3");
    user.runAndWait();
    QCOMPARE(user.window.size(), smallScreen);
    QCOMPARE(overflow(), QSize(0, 0));
    resizeTo(user, {640, 480});
    QCOMPARE(user.window.size(), QSize(640, 480));
}

void FrameTest::neverOpensLargerThanTheScreen() {
    const QTemporaryDir folder;
    const auto pictureSize = [&](const QStringList& arguments, const char* scaleFactor) {
        QProcess program;
        program.setEnvironment(QProcess::systemEnvironment() << QString("QT_SCALE_FACTOR=") + scaleFactor);
        program.start(GUI_PROGRAM, arguments + QStringList{"--screenshot", folder.filePath("out.png")});
        return program.waitForFinished(-1) && program.exitCode() == 0 ? QImage(folder.filePath("out.png")).size()
                                                                      : QSize();
    };
    const QSize screen = QGuiApplication::primaryScreen()->availableSize();
    QCOMPARE(pictureSize({"--size", "900x600"}, "1"), QSize(900, 600));
    QCOMPARE(pictureSize({"--size", "9000x9000"}, "1"), screen);
    QCOMPARE(pictureSize({"--lesson", "1"}, "2"), screen.boundedTo({2560, 1600}));
    QCOMPARE(pictureSize({"--size", "large"}, "1"), QSize());
}

void FrameTest::scalesEverythingForAProjector() {
    Driver user;
    const auto restore = qScopeGuard([] { setTextScale(1); });
    user.window.openLesson("1");
    user.runAndWait();
    const auto sizes = [&] {
        return QList<double>{user.find<QPlainTextEdit>("source").document()->defaultFont().pointSizeF(),
                             user.find<QLabel>("lessonTitle").font().pointSizeF(),
                             user.find<QTextBrowser>("lessonPage").font().pointSizeF(),
                             user.plot().font().pointSizeF(),
                             1.0 * user.find<QAbstractButton>("stopButton").iconSize().width(),
                             1.0 * user.find<QAbstractButton>("lessonOnward").iconSize().width()};
    };
    const auto percentages = [&, usual = sizes()] {
        user.settle();
        QStringList each;
        for (const double size : sizes())
            each << QString::number(qRound(100 * size / usual[each.size()]));
        return each.join(' ');
    };
    const QSize window = user.window.size();
    QTest::keyClick(&user.window, Qt::Key_Plus, Qt::ControlModifier);
    QTest::keyClick(&user.window, Qt::Key_Equal, Qt::ControlModifier);
    QTest::keyClick(&user.window, Qt::Key_Equal, Qt::ControlModifier);
    QTest::keyClick(&user.window, Qt::Key_Minus, Qt::ControlModifier);
    QCOMPARE(percentages(), "150 150 150 150 150 150");
    QCOMPARE(user.window.size(), window);
    QTest::keyClick(&user.window, Qt::Key_0, Qt::ControlModifier);
    QCOMPARE(percentages(), "100 100 100 100 100 100");
    QTest::keyClick(&user.window, Qt::Key_F11);
    QVERIFY(user.window.isFullScreen());
}

static QString groupsIn(const QListWidget& contents) {
    QStringList groups;
    for (int row = 0; row < contents.count(); ++row)
        if (!contents.isRowHidden(row) && !contents.item(row)->flags().testFlag(Qt::ItemIsSelectable))
            groups += contents.item(row)->text();
    return groups.join(' ');
}

void FrameTest::showsTheManualAndTheGlossary() {
    Driver user;
    user.trigger("showGlossary");
    auto& page = user.find<QTextBrowser>("manualPage");
    for (const Cause cause : allCauses)
        QVERIFY2(page.toPlainText().contains(QString::fromUtf8(wordsFor(cause).name)), wordsFor(cause).name.data());

    emit page.anchorClicked(QUrl("../reference/verdicts.md#what-it-cannot-see"));
    auto& contents = user.find<QListWidget>("manualContents");
    QCOMPARE(contents.currentItem()->text(), "Verdicts");
    QVERIFY(page.verticalScrollBar()->value() > page.verticalScrollBar()->maximum() / 2);
    user.trigger("manualBack");
    QVERIFY(page.toPlainText().startsWith("What do the words mean?"));

    auto& search = user.find<QLineEdit>("manualSearch");
    QTest::keyClicks(&search, "tensorsleuth_lessons");
    QVERIFY(contents.isRowHidden(contents.currentRow()));
    QTest::keyClick(&search, Qt::Key_Return);
    QCOMPARE(page.textCursor().selectedText(), "TENSORSLEUTH_LESSONS");
    QCOMPARE(groupsIn(contents), "REFERENCE");
}

void FrameTest::groupsTheManualAndShowsItsPicturesAndScripts() {
    Driver user;
    user.trigger("showManual");
    auto& page = user.find<QTextBrowser>("manualPage");
    auto& contents = user.find<QListWidget>("manualContents");
    QCOMPARE(groupsIn(contents), "GUIDE REFERENCE INTERNALS");

    emit page.anchorClicked(QUrl("reference/hunt.md"));
    QCOMPARE(contents.currentItem()->text(), "Hunt");
    const auto picture = page.document()->resource(QTextDocument::ImageResource, QUrl("../images/hunt.png"));
    QVERIFY(picture.value<QImage>().width() > page.viewport()->width() / 2);
    QVERIFY(picture.value<QImage>().width() < page.viewport()->width() * page.devicePixelRatioF());

    emit page.anchorClicked(QUrl("hunt-scripts/median-out-of-bounds.py"));
    QVERIFY(page.toPlainText().contains("# median in float32, on torch 2.14.1.\n"));
    user.trigger("manualBack");
    QVERIFY(page.toPlainText().startsWith("Which operators"));
}

} // namespace sleuth
