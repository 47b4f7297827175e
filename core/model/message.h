#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sleuth {

/// Something to tell the user, before it is put into words. Make one with `say`, from core/model/catalogue.h.
struct Message {
    /// A name from the catalogue. Empty if there is nothing to say.
    std::string code;
    std::vector<Message> arguments;
    /// Only a quote has one.
    std::string text;

    [[nodiscard]] bool empty() const { return code.empty(); }
    [[nodiscard]] bool isQuote() const { return !text.empty(); }
    /// Whether it is `other`, or holds it among its arguments at any depth.
    [[nodiscard]] bool mentions(const Message& other) const;

    bool operator==(const Message&) const = default;
};

/// Text that stays as it is: a name, a script's own note, the sentence of a case that an older release saved.
[[nodiscard]] Message quote(std::string text);

/// Clauses with semicolons between them. Empty ones are left out.
[[nodiscard]] Message joinClauses(std::vector<Message> clauses);

/// The code that says most about it: that of its first clause, and not of the words around that.
[[nodiscard]] const std::string& leadingCode(const Message& message);

/// Advice names a flag in a terminal, and a control in the window.
enum class Audience { Terminal, Window };

[[nodiscard]] std::string inWords(const Message& message, Audience audience = Audience::Terminal);

/// The same, with a capital and a full stop if it is a clause.
[[nodiscard]] std::string sentenceOf(const Message& message, Audience audience = Audience::Terminal);

/// These add and remove the capital and the full stop.
[[nodiscard]] std::string asSentence(std::string clause);
[[nodiscard]] std::string asClause(std::string sentence);

} // namespace sleuth
