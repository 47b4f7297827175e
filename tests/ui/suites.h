#pragma once

#include <QObject>

namespace sleuth {

class VerdictTest : public QObject {
    Q_OBJECT
private slots:
    void showsTheCellsOfARealTorchBug();
    void opensWithoutRunning();
    void stopNeverLooksClean();
    void showsFailuresInPlace();
    void savesAScreenshot();
};

} // namespace sleuth
