#include "core/base/files.h"
#include "tests/ui/driver.h"
#include "tests/ui/suites.h"

#include <QDir>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStandardPaths>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QTextBrowser>
#include <QTextDocumentFragment>

namespace sleuth {
namespace {

QString pageOf(const Driver& user) {
    return user.find<QTextBrowser>("lessonPage").toPlainText();
}

QString gradeOf(const Driver& user) {
    return QTextDocumentFragment::fromHtml(user.text("lessonGrade")).toPlainText().trimmed();
}

QString stepOf(const Driver& user) {
    const auto& steps = user.find<QTabBar>("lessonSteps");
    return steps.tabText(steps.currentIndex());
}

void clickWords(Driver& user, const QString& words) {
    auto& page = user.find<QTextBrowser>("lessonPage");
    QTextCursor cursor = page.document()->find(words, 0, QTextDocument::FindCaseSensitively);
    if (cursor.isNull())
        throw std::runtime_error(("no " + words + " in " + page.toPlainText()).toStdString());
    cursor.setPosition(cursor.selectionStart() + 2);
    page.setTextCursor(cursor);
    QTest::mouseClick(page.viewport(), Qt::LeftButton, {}, page.cursorRect(cursor).center());
    user.settle();
}

void goOn(Driver& user) {
    QTest::mouseClick(&user.find<QPushButton>("lessonOnward"), Qt::LeftButton);
    user.settle();
}

void edit(Driver& user, const QString& text, const QString& with) {
    auto& editor = user.find<QPlainTextEdit>("source");
    editor.moveCursor(QTextCursor::Start);
    if (!editor.find(text))
        throw std::runtime_error("the source has no " + text.toStdString());
    editor.insertPlainText(with);
}

} // namespace

void LessonTest::leadsFromAPredictionToAFixAndRemembersIt() {
    {
        Driver user;
        user.clickRow("lessons", R"(Myth: "Garbage is random")");
        QVERIFY2(!user.window.current().selection.found(), "opening a lesson must run nothing");
        QVERIFY(!user.find<QPushButton>("lessonOnward").isEnabled());
        clickWords(user, "Random numbers");
        QVERIFY2(!pageOf(user).contains("Not quite"), "the run must tell, not the click");

        goOn(user);
        QCOMPARE(stepOf(user), "2 See");
        QVERIFY(pageOf(user).contains("Not quite. Making random numbers"));
        QVERIFY(pageOf(user).contains("days gets the block that pay had"));
        const Selection& selection = user.window.current().selection;
        QCOMPARE(ElementReader(selection.run()->find("days")->value).textAt(1), "410");
        QCOMPARE(user.text("verdictAdvice"), "");

        goOn(user);
        edit(user, "np.empty", "np.zeros");
        goOn(user);
        QCOMPARE(user.text("verdictWord"), "Stable");
        QVERIFY2(gradeOf(user).contains("Repeatable, but wrong. days[1] is 0"), qPrintable(gradeOf(user)));
        QCOMPARE(user.text("verdictRemark"), "");
        QVERIFY2(!user.window.current().tracked(), "Changes would call it cured");
        QVERIFY(!user.find<QTabBar>("lessonSteps").isTabEnabled(3));
        QVERIFY(!pageOf(user).contains("np.full"));
        clickWords(user, "Show a hint");
        QVERIFY(pageOf(user).contains("np.full"));

        edit(user, "np.zeros(6, dtype=int)", "np.full(6, 25)");
        QVERIFY2(gradeOf(user).isEmpty(), "the grade was that of another text");
        goOn(user);
        QCOMPARE(stepOf(user), "4 Remember");
        QVERIFY(gradeOf(user).contains("Solved"));
        QVERIFY(!user.text("verdictSentence").contains("not correct"));
        goOn(user);
        QCOMPARE(user.text("lessonName"), "Lesson 3 · How one NaN spreads");
        QCOMPARE(stepOf(user), "1 Predict");
    }
    Driver user;
    QCOMPARE(user.rows("lessons").filter("solved").size(), 1);
    user.clickRow("lessons", "solved");
    QVERIFY(user.find<QPlainTextEdit>("source").toPlainText().contains("np.full(6, 25)"));
    user.willAnswer("Start over");
    user.trigger("startOver");
    user.settle();
    QCOMPARE(stepOf(user), "1 Predict");
    QVERIFY(user.find<QPlainTextEdit>("source").toPlainText().contains("np.empty"));

    user.runScript("print(np.empty(2))\n");
    QVERIFY2(!user.text("verdictAdvice").isEmpty(), "outside a lesson, the banner gives advice");
    QVERIFY(!user.window.findChild<QWidget*>("lessonPage"));
    QVERIFY(user.find<QWidget>("findings").isVisible());
    edit(user, "empty", "ones");
    user.runAndWait();
    QVERIFY2(user.text("verdictRemark").startsWith("The edit cured"), "outside a lesson, the banner judges edits");
}

void LessonTest::followsLinksIntoTheRunAndSavesAHandout() {
    Driver user;
    user.clickRow("lessons", "Lesson 3");
    user.runAndWait();
    QVERIFY(user.text("heatmapTitle").startsWith("masked"));
    clickWords(user, "hidden");
    QVERIFY(user.text("heatmapTitle").startsWith("hidden"));
    clickWords(user, "The Origin tab");
    QVERIFY(user.find<QWidget>("origin").isVisible());
    QVERIFY(!user.rows("origin").isEmpty());

    const QString path = user.folder.filePath("page.html");
    user.willChoose({path});
    user.trigger("handout");
    user.settle();
    QVERIFY(readFile(path).contains("1 of 12 elements depends on memory"));
}

void LessonTest::playsTheSpreadOfLesson3() {
    Driver user;
    user.window.openLesson("3");
    user.runAndWait();
    const Selection& selection = user.window.current().selection;
    QList<std::uint64_t> badElements;
    connect(&selection, &Selection::changed, &user.window, [&] {
        if (selection.step() && selection.report())
            badElements << selection.suspects().count();
    });
    clickWords(user, "Play the timeline");
    user.waitUntil([&] { return !user.window.current().stepBrowser.isPlaying(); });
    user.settle();
    selection.disconnect(&user.window);
    QCOMPARE(badElements.mid(badElements.size() - 3), (QList<std::uint64_t>{1, 5, 15}));
}

void LessonTest::showsWhatThePrintHides() {
    Driver user;
    user.clickRow("lessons", "Lesson 9");
    user.runAndWait();
    clickWords(user, "Set the print beside");
    QCOMPARE(user.find<QTabWidget>("views").currentIndex(), 1);
    QVERIFY(!user.find<QPlainTextEdit>("source").isVisible());
    goOn(user);
    QVERIFY2(user.find<QPlainTextEdit>("source").isVisible(), "there must be something to edit");
    user.openScript("print(np.ones(2))\n");
    user.settle();
    QVERIFY2(user.find<QSplitter>("columns").sizes().first() > 150, "the findings must get their column back");
}

void LessonTest::asksValgrindByItself() {
    if (QStandardPaths::findExecutable("valgrind").isEmpty())
        QSKIP("valgrind is not installed");
    Driver user;
    user.clickRow("lessons", "Lesson 7");
    edit(user, "// memset", "memset");
    user.runAndWait();
    const CasePtr found = user.window.current().concluded();
    QVERIFY(found && found->memcheck && found->memcheck->state == MemcheckEvidence::State::Complete);
    QVERIFY(found->memcheck->errors.empty());
    QVERIFY2(gradeOf(user).contains("mean[4] is 0 every time, and should be 82"), qPrintable(gradeOf(user)));
}

void LessonTest::keepsAStudentsEditsWhenTheTeacherChangesTheLesson() {
    const QDir folder(qEnvironmentVariable("XDG_DATA_HOME") + "/tensorsleuth/lessons/ours");
    folder.mkpath(".");
    writeFile(folder.filePath("lesson.md"), "# <b>Ours\n## Predict\nSo?\n- [x] a\n- [ ] b\n## See\nc\n## Fix\nd\n");
    for (const char* script : {"exercise.py", "solution.py"})
        writeFile(folder.filePath(script), "");
    const auto openWith = [&](Driver& user, const QString& exercise) {
        writeFile(folder.filePath("exercise.py"), exercise);
        user.window.openLesson("ours");
        return user.find<QPlainTextEdit>("source").toPlainText();
    };
    Driver user;
    QVERIFY(user.rows("lessons").last().contains("<b>Ours"));
    QCOMPARE(openWith(user, "first = 1"), "first = 1");
    QCOMPARE(openWith(user, "second = 2"), "second = 2");
    edit(user, "2", "3");
    user.runAndWait();
    QVERIFY2(gradeOf(user).contains("no right answer to compare with"), qPrintable(gradeOf(user)));
    QCOMPARE(openWith(user, "third = 4"), "second = 3");
    QDir(folder).removeRecursively();
}

void LessonTest::galleryMarksWhatCannotRunHere() {
    const QByteArray compiler = qgetenv("CXX");
    qputenv("CXX", "/no/compiler");
    Driver user;
    user.settle();
    qputenv("CXX", compiler);
    QVERIFY(user.rows("gallery").filter("from-blob").first().endsWith("missing here: a C++ compiler"));
    QVERIFY(!user.rows("gallery").filter("lstsq").first().contains("compiler"));
}

} // namespace sleuth
