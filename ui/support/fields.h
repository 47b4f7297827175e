#pragma once

#include <QString>

class QLineEdit;
class QSpinBox;

namespace sleuth {

// The controls of a form, each with its object name and its tooltip.

[[nodiscard]] QSpinBox* counter(const char* name, int least, int most, const QString& tip);
[[nodiscard]] QLineEdit* field(const char* name, const QString& tip);
/// Takes an unsigned number of 32 bits, or nothing for 0.
[[nodiscard]] QLineEdit* seedField(const char* name, const QString& tip);

} // namespace sleuth
