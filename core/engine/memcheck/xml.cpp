#include "core/engine/memcheck/xml.h"

#include "core/base/text.h"

#include <expat.h>
#include <fmt/core.h>

#include <charconv>
#include <memory>

namespace sleuth::memcheck {
namespace {

/// Far past any of Valgrind's; it keeps a damaged file from building a tree too deep to destroy.
constexpr std::size_t deepestNesting = 32;

struct Element {
    std::string name;
    std::string text;
    std::vector<Element> children;

    [[nodiscard]] std::string trimmed() const {
        const std::size_t begin = text.find_first_not_of(" \t\r\n");
        return begin == std::string::npos ? "" : text.substr(begin, text.find_last_not_of(" \t\r\n") - begin + 1);
    }

    [[nodiscard]] std::string textOf(std::string_view childName) const {
        for (const Element& child : children)
            if (child.name == childName)
                return child.trimmed();
        return "";
    }
};

int numberIn(const std::string& text) {
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

Stack stackOf(const Element& element) {
    Stack stack;
    for (const Element& frame : element.children) {
        if (frame.name != "frame")
            continue;
        std::string file = frame.textOf("file");
        if (const std::string folder = frame.textOf("dir"); !folder.empty() && !file.empty() && file[0] != '/')
            file.insert(0, folder + "/");
        stack.push_back({frame.textOf("fn"), file, numberIn(frame.textOf("line")), frame.textOf("obj")});
    }
    return stack;
}

ReportedError errorOf(const Element& element) {
    ReportedError error{element.textOf("kind")};
    for (const Element& child : element.children) {
        if (child.name == "what" || child.name == "xwhat")
            error.text = child.name == "what" ? child.trimmed() : child.textOf("text");
        else if (child.name == "auxwhat" || child.name == "xauxwhat")
            error.remarks.push_back({child.name == "auxwhat" ? child.trimmed() : child.textOf("text")});
        else if (child.name == "stack")
            (error.remarks.empty() ? error.stack : error.remarks.back().stack) = stackOf(child);
    }
    return error;
}

/// Builds one child of the root at a time, and takes what it says when it closes.
struct Reader {
    XML_Parser parser;
    ValgrindLog log;
    std::vector<Element> open;

    void start(const char* name) {
        open.push_back({name});
        if (open.size() > deepestNesting || open[0].name != "valgrindoutput")
            XML_StopParser(parser, XML_FALSE);
    }

    void end() {
        Element closed = std::move(open.back());
        open.pop_back();
        if (open.size() == 1)
            take(closed);
        else if (!open.empty())
            open.back().children.push_back(std::move(closed));
    }

    void take(const Element& element) {
        if (element.name == "protocolversion")
            log.protocol = numberIn(element.trimmed());
        else if (element.name == "status")
            log.finished = element.textOf("state") == "FINISHED";
        else if (element.name == "error")
            log.entries.push_back({numberIn(element.textOf("tid")), errorOf(element)});
        else if (element.name == "clientmsg")
            log.entries.push_back({numberIn(element.textOf("tid")), ClientMessage{element.textOf("text")}});
    }
};

/// Valgrind copies paths and arguments byte for byte, and XML allows neither control characters nor broken UTF-8.
std::string withLegalCharacters(std::string_view xml) {
    const auto isLegal = [](char32_t code) {
        return code == '\n' || code == '\t' || (code >= 0x20 && code != 0xFFFE && code != 0xFFFF);
    };
    return keepCharacters(xml, isLegal, [](std::string_view) { return std::string("?"); });
}

} // namespace

ValgrindLog parseValgrindXml(std::string_view xml) {
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate("UTF-8"),
                                                                              XML_ParserFree);
    if (!parser)
        throw std::bad_alloc();
    Reader reader{parser.get()};
    XML_SetUserData(parser.get(), &reader);
    XML_SetElementHandler(
        parser.get(), [](void* self, const char* name, const char**) { static_cast<Reader*>(self)->start(name); },
        [](void* self, const char*) { static_cast<Reader*>(self)->end(); });
    XML_SetCharacterDataHandler(parser.get(), [](void* self, const char* text, int length) {
        if (auto& open = static_cast<Reader*>(self)->open; open.size() > 1)
            open.back().text.append(text, static_cast<std::size_t>(length));
    });

    const std::string legal = withLegalCharacters(xml);
    constexpr std::size_t chunkBytes = 1 << 20; // Expat counts in int.
    std::string_view rest = legal;
    do {
        const std::string_view chunk = rest.substr(0, chunkBytes);
        rest.remove_prefix(chunk.size());
        if (XML_Parse(parser.get(), chunk.data(), static_cast<int>(chunk.size()), rest.empty()) != XML_STATUS_OK) {
            reader.log.damage = fmt::format("{} at line {}", XML_ErrorString(XML_GetErrorCode(parser.get())),
                                            XML_GetCurrentLineNumber(parser.get()));
            break;
        }
    } while (!rest.empty());
    return std::move(reader.log);
}

} // namespace sleuth::memcheck
