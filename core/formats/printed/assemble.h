#pragma once

#include "core/formats/printed/cursor.h"

namespace sleuth::printed {

/// Gives a print whose numbers are read its value, shape and dtype. `source` stands at its beginning, for errors.
/// `dtype` and `size` are what the print states. Sparse parts must be in place already.
void assemble(PrintedTensor& print, const Cursor& source, const std::optional<DType>& dtype,
              const std::optional<Shape>& size);

/// Makes `part`, which is assembled, the values ("values") or a part of `whole`.
void adopt(PrintedTensor& whole, const std::string& name, PrintedTensor part);

} // namespace sleuth::printed
