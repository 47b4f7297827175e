#include "ui/window/interpreter_box.h"

#include "core/launch/interpreter.h"
#include "ui/support/dialogs.h"
#include "ui/support/plain_text.h"

#include <QAbstractItemView>

namespace sleuth {

QString labelOf(const Interpreter& interpreter) {
    // The versions come first: they are what one chooses by, and a long path would push them out of sight.
    std::string versions;
    for (auto library = interpreter.libraries.rbegin(); library != interpreter.libraries.rend(); ++library)
        versions.append(library->first).append(" ").append(library->second).append(", ");
    return fromUtf8(versions + "Python " + interpreter.version + ":  " + interpreter.executable + " (" +
                    interpreter.choice + ")");
}

InterpreterBox::InterpreterBox() {
    setObjectName("python");
    setToolTip("The Python that runs your script. Automatic takes the active environment if it has what the script "
               "imports, else the system's");
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    addItem("Automatic", QString(""));
    addItem("Other…");
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (index == count() - 1)
            browse();
        chosen_ = python();
    });
}

void InterpreterBox::setPython(const QString& python) {
    chosen_ = python;
    setCurrentIndex(python.isEmpty() ? 0 : add(python, {}));
}

int InterpreterBox::add(const QString& python, const QString& label) {
    if (findData(python) < 0)
        insertItem(count() - 1, python, python);
    const int index = findData(python);
    if (!label.isEmpty())
        setItemText(index, label);
    return index;
}

void InterpreterBox::browse() {
    const QString path = askForFile(this, "Choose a Python interpreter", {});
    setPython(path.isEmpty() ? chosen_ : path);
}

void InterpreterBox::showPopup() {
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 40);
    QComboBox::showPopup();
    if (std::exchange(searched_, true))
        return;
    const auto search = [this](const std::stop_token& stop) -> LatestJob::Delivery {
        return [this, found = findInterpreters(stop)] {
            for (const Interpreter& interpreter : found)
                add(fromUtf8(interpreter.executable), labelOf(interpreter));
            if (view()->isVisible()) { // It takes its size when it opens.
                hidePopup();
                showPopup();
            }
        };
    };
    search_.start(search, [this](const QString&) { searched_ = false; });
}

} // namespace sleuth
