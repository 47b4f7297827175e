#pragma once

#include "ui/heatmap/heatmap_plot.h"
#include "ui/window/main_window.h"

#include <QTemporaryDir>

class QDialog;

namespace sleuth {

inline constexpr auto systemPython = "/usr/bin/python3";
inline constexpr auto halfWritten = "out = np.empty((2, 3), np.float32)\nout[0] = 1, 2, 4\nprint('out', out)\n";

[[nodiscard]] bool pythonHas(const QString& module);

/// Whether the version of its torch begins like this.
[[nodiscard]] bool hasTorch(const QString& version);

/// Runs Python that has NumPy as `np`, in a folder. Throws if it fails.
void runPython(const QString& code, const QString& folder);

/// Works a real window as a user would. What cannot be found or waited for throws, which fails the test.
class Driver {
public:
    Driver();

    /// Writes a script that has NumPy as `np` on its first line, and opens it.
    void openScript(const QString& body);
    void runScript(const QString& body);
    void runAndWait();
    void waitUntil(const std::function<bool()>& condition);
    void settle();

    /// Sends a key to the heatmap.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void choose(const QString& comboBox, const QString& item);
    /// Answers the next message box, once it has opened.
    void willAnswer(const QString& button);
    /// Has `work` done on the next dialog of that type, once it has opened.
    void willMeet(const char* dialogClass, const std::function<void(QDialog&)>& work);
    /// Types paths into the next file dialog, and accepts it.
    void willChoose(const QStringList& paths);
    void drop(const QStringList& paths);
    void click(const QString& button);
    [[nodiscard]] QString description(const QString& widget) const;
    /// Requires that the action is enabled.
    void trigger(const QString& action);
    [[nodiscard]] QString text(const QString& label) const;
    [[nodiscard]] HeatmapPlot& plot(const QString& name = "heatmap") const;
    /// The colour on the screen near a corner of an element's cell, clear of its text.
    [[nodiscard]] QColor colourOf(std::uint64_t element) const;
    /// One line for each row of an item view, with " | " between the columns.
    [[nodiscard]] QStringList rows(const QString& view) const;
    void clickRow(const QString& view, const QString& containing);

    template <typename Widget>
    [[nodiscard]] Widget& find(const QString& name) const {
        if (auto* widget = window.findChild<Widget*>(name))
            return *widget;
        throw std::runtime_error("the window has no " + name.toStdString());
    }

    QTemporaryDir folder;
    QString scriptPath = folder.filePath("repro.py");
    MainWindow window;
    /// The texts of message boxes that no test was waiting for. They are dismissed, so that nothing hangs.
    QStringList notices;

private:
    void whenModal(const std::function<bool(QWidget&)>& tryToHandle);

    int awaitedDialogs_ = 0;
};

[[nodiscard]] int countPixels(const QImage& image, Shade shade);
[[nodiscard]] QString readFile(const QString& path);
void writeFile(const QString& path, const QString& text);

} // namespace sleuth
