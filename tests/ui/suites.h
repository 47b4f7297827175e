#pragma once

#include <QObject>
#include <QUrl>

namespace sleuth {

class VerdictTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void showsTheCellsOfARealTorchBug();
    void opensWithoutRunning();
    void stopNeverLooksClean();
    void showsFailuresInPlace();
    void savesAScreenshot();
    void leadsFromAFindingToItsCellsAndLine();
    void tellsASpreadAsOneFinding();
    void showsWhatEachRunPrinted();
    void addsMemcheckToACppScenario();
    void keepsNamesPlainAmongThousandsOfCaptures();
};

class HeatmapTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void showsEachLayer();
    void narrowsTheRangeAndPeeksAtTheReference();
    void goesToAnIndexAndSavesThePicture();
    void showsTheDistanceFromTheExpectedAnswer();
    void followsOneElementAcrossRuns();
    void findsALoneCellInALargeTensor();
    void slicesHighRanksAndCopesWithOddShapes();
    void drawsSparseTensors();
};

class TimelineTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void opensWhereANanIsBornAndFetchesAnyOtherStep();
    void playsTheSpreadAndKeepsItsStartInASavedCase();
    void leadsUpToACrash();
};

class ResultsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void runsFromTheBannerAndLinksItsLines();
    void unfoldsTheLedgerOfAStableVerdict();
    void letsAPaneFillTheWindow();
    void opensAnotherScriptOnTheCauseLayer();
    void keepsMemcheckWhenRunAgainUnchanged();
};

class PanelsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void showsCapturesAsATreeWithTheSourceApart();
    void tellsWorkersApart();
    void labelsTheRowsAndColumnOfADataFrame();
    void showsEqualRunsOnce();
    void countsMarkedCellsCopiesAValueAndUnfoldsItsBits();
    void marksASyntaxErrorOrACrashAndNoInnocentLine();
    void followsANamedLineFromTheOutputAndTheOrigin();
    void findsTextAndIndents();
    void coloursALoneCellAsTheLegendDoes();
};

class EditingTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void saysWhatAnEditCuredAndLeft();
    void followsAnotherEditor();
    void discardsRunsOfAFileThatChanged();
    void neverOverwritesABuiltInScenario();
    void startsFromASnippetADropOrARecentFile();
    void usesTheChosenInterpreterAndArguments();
    void opensAndSavesThroughDialogs();
    void searchesSeedsAndReplaysOne();
    void runsAModuleAndNamesItsFlakyTest();
    void showsTheCellsOfANotebook();
    void remembersThemeAndLayout();
};

class CaseTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void savesACaseAndOpensItWithoutRunning();
    void runsASavedCaseAgainAndJudgesAFix();
    void refusesBadCasesAndLosesNothing();
    void comparesFilesFoldersAndPrints();
    void exportsEachFormat();
    void comparesInterpreters();
    void asksBeforeDownloadingTorch();
};

class HuntTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void findsARealBugAndOpensItAsACase();
    void goesOnBehindACaseAndResumesAfterAStop();
    void showsEveryStateAndLosesNoHitAmongManyRows();
    void asksBeforeRunningAStrangersHit();
    void saysWhyThereIsNoHunt();
};

class StartTest : public QObject {
    Q_OBJECT
public Q_SLOTS:
    /// Stands in for the desktop.
    void noteOpened(const QUrl& url) { opened_ = url; }

private Q_SLOTS:
    void startHereRunsAnExample();
    void groupsSearchesAndSwitchesScenarios();
    void keepsResultsThatAreLeft();
    void refusesResultsRatherThanDropOthers();
    void asksBeforeLeavingARun();
    void anEmptyClipboardGivesAnEditorToTypeIn();
    void listsASavedCaseAndNoExerciseAndOpensAnExport();

private:
    QUrl opened_;
};

class FrameTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void theToolbarNeverMoves();
    void saveAndExportShowInANarrowDarkWindow();
    void aLessonFitsASmallWindow();
    void neverOpensLargerThanTheScreen();
    void scalesEverythingForAProjector();
    void showsTheManualAndTheGlossary();
    void groupsTheManualAndShowsItsPicturesAndScripts();
};

class LessonTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void leadsFromAPredictionToAFixAndRemembersIt();
    void followsLinksIntoTheRunAndSavesAHandout();
    void playsTheSpreadOfLesson3();
    void showsWhatThePrintHides();
    void asksValgrindByItself();
    void keepsAStudentsEditsWhenTheTeacherChangesTheLesson();
    void galleryMarksWhatCannotRunHere();
};

class PrintsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void picksBothWaysAndScrollsTogether();
    void opensACellOfTheSweep();
    void namesABrokenInvariantAndDrawsAPattern();
};

} // namespace sleuth
