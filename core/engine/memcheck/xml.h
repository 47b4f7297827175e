#pragma once

// Valgrind's XML, as it stands in the file. Protocols 4 to 6 agree in all that is read here.

#include "core/model/stack.h"

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sleuth::memcheck {

/// A line that follows an error, such as "Block was alloc'd at", with the stack that follows the line.
struct Remark {
    std::string text;
    Stack stack;
};

struct ReportedError {
    std::string kind;
    std::string text;
    Stack stack;
    std::vector<Remark> remarks;
};

/// What the program sent with VALGRIND_PRINTF.
struct ClientMessage {
    std::string text;
};

struct Entry {
    int thread = 0;
    std::variant<ReportedError, ClientMessage> content;
};

struct ValgrindLog {
    /// 0 if the text does not get as far as naming it.
    int protocol = 0;
    /// In the order of the file.
    std::vector<Entry> entries;
    /// Valgrind saw the process end.
    bool finished = false;
    /// Why reading stopped before the end, or nothing.
    std::string damage;

    [[nodiscard]] bool hasKnownProtocol() const { return protocol >= 4 && protocol <= 6; }
};

/// Skips unknown elements, and keeps the entries that were whole before a cut or other damage.
[[nodiscard]] ValgrindLog parseValgrindXml(std::string_view xml);

} // namespace sleuth::memcheck
