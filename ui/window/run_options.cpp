#include "ui/window/run_options.h"

#include "ui/support/plain_text.h"
#include "ui/window/interpreter_box.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QSpinBox>

namespace sleuth {
namespace {

QString commandLineOf(const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments) {
        const QString word = fromUtf8(argument).replace('"', R"(""")");
        words << (word.isEmpty() || word.contains(' ') ? '"' + word + '"' : word);
    }
    return words.join(' ');
}

} // namespace

RunOptions::RunOptions()
    : python_(new InterpreterBox), arguments_(new QLineEdit), naturalRuns_(new QSpinBox), timeout_(new QSpinBox) {
    arguments_->setObjectName("arguments");
    arguments_->setToolTip("For the scenario. Put double quotes around one that holds a space.");
    naturalRuns_->setObjectName("naturalRuns");
    naturalRuns_->setRange(0, 1000);
    naturalRuns_->setToolTip("Extra runs with nothing pinned or poisoned. They show what you see at home.");
    timeout_->setObjectName("timeout");
    timeout_->setRange(1, 99'999);
    timeout_->setValue(static_cast<int>(Request().timeoutSeconds));
    timeout_->setSuffix(" s");
    timeout_->setToolTip("How long one run may take");

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    for (const auto& [text, control] : std::initializer_list<std::pair<const char*, QWidget*>>{
             {"Python", python_}, {"Arguments", arguments_}, {"Natural runs", naturalRuns_}, {"Timeout", timeout_}}) {
        auto* label = new QLabel(text);
        label->setBuddy(control);
        layout->addSpacing(8);
        layout->addWidget(label);
        layout->addWidget(control);
    }
}

void RunOptions::take(const Request& request) {
    python_->setPython(fromUtf8(request.python));
    givenArguments_ = request.arguments;
    arguments_->setText(commandLineOf(givenArguments_));
}

Request RunOptions::request() const {
    Request request{.arguments = givenArguments_,
                    .python = python_->python().toStdString(),
                    .timeoutSeconds = static_cast<double>(timeout_->value()),
                    .naturalRuns = naturalRuns_->value()};
    if (arguments_->text() != commandLineOf(givenArguments_)) {
        request.arguments.clear();
        for (const QString& word : QProcess::splitCommand(arguments_->text()))
            request.arguments.push_back(word.toStdString());
    }
    return request;
}

} // namespace sleuth
