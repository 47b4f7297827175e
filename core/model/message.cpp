#include "core/model/catalogue.h"

#include <algorithm>

namespace sleuth {

bool Message::mentions(const Message& other) const {
    return *this == other || std::ranges::any_of(arguments, [&](const Message& part) { return part.mentions(other); });
}

Message quote(std::string text) {
    return text.empty() ? Message() : Message{.code = "quote", .text = std::move(text)};
}

Message joinClauses(std::vector<Message> clauses) {
    Message whole;
    for (Message& clause : clauses)
        if (!clause.empty())
            whole = whole.empty() ? std::move(clause) : say("then", whole, clause);
    return whole;
}

const std::string& leadingCode(const Message& message) {
    const bool isFrame = catalogue::findIn(catalogue::frames, message.code) && !message.arguments.empty();
    return isFrame ? leadingCode(message.arguments.front()) : message.code;
}

std::string inWords(const Message& message, Audience audience) {
    const auto wording = catalogue::find(message.code);
    if (!wording || message.isQuote())
        return message.text;
    std::string_view rest =
        audience == Audience::Window && !wording->window.empty() ? wording->window : wording->terminal;
    std::string words;
    for (std::size_t gap = 0; (gap = rest.find('{')) != std::string_view::npos; rest.remove_prefix(gap + 3)) {
        words += rest.substr(0, gap);
        if (const auto index = static_cast<std::size_t>(rest[gap + 1] - '0'); index < message.arguments.size())
            words += inWords(message.arguments[index], audience);
    }
    return words.append(rest);
}

std::string sentenceOf(const Message& message, Audience audience) {
    const std::string words = inWords(message, audience);
    return message.empty() || catalogue::findIn(catalogue::sentences, message.code) ? words : asSentence(words);
}

std::string asSentence(std::string clause) {
    if (!clause.empty() && clause[0] >= 'a' && clause[0] <= 'z')
        clause[0] = static_cast<char>(clause[0] - 'a' + 'A');
    return clause.ends_with('.') ? clause : clause + ".";
}

std::string asClause(std::string sentence) {
    if (sentence.ends_with('.'))
        sentence.pop_back();
    if (!sentence.empty() && sentence[0] >= 'A' && sentence[0] <= 'Z')
        sentence[0] = static_cast<char>(sentence[0] - 'A' + 'a');
    return sentence;
}

} // namespace sleuth
