#include "ui/support/fields.h"

#include <QLineEdit>
#include <QSpinBox>
#include <QValidator>

namespace sleuth {
namespace {

/// Qt's spin box and integer validator end at 2^31, and seeds do not.
class SeedValidator : public QValidator {
public:
    using QValidator::QValidator;

    State validate(QString& text, int& /*position*/) const override {
        bool isSeed = false;
        static_cast<void>(text.toUInt(&isSeed));
        return isSeed || text.isEmpty() ? Acceptable : Invalid;
    }
};

} // namespace

QSpinBox* counter(const char* name, int least, int most, const QString& tip) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setToolTip(tip);
    return box;
}

QLineEdit* field(const char* name, const QString& tip) {
    auto* edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setToolTip(tip);
    return edit;
}

QLineEdit* seedField(const char* name, const QString& tip) {
    QLineEdit* edit = field(name, tip);
    edit->setValidator(new SeedValidator(edit));
    edit->setPlaceholderText("0");
    return edit;
}

} // namespace sleuth
