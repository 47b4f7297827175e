#include "core/lessons/page.h"

#include <md4c-html.h>

#include <algorithm>
#include <charconv>
#include <functional>

namespace sleuth {
namespace {

constexpr std::string_view linkStart = "<a href=\"";
constexpr std::string_view pictureStart = "<img src=\"";

std::string plainHtml(std::string_view markdown) {
    std::string html;
    const auto append = [](const MD_CHAR* text, MD_SIZE size, void* target) {
        static_cast<std::string*>(target)->append(text, size);
    };
    if (md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), append, &html,
                MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0) != 0)
        throw std::bad_alloc();
    return html;
}

std::string_view attributeOf(std::string_view tag, std::string_view opening) {
    const std::size_t start = tag.find(opening);
    if (start == std::string_view::npos)
        return {};
    tag.remove_prefix(start + opening.size());
    return tag.substr(0, tag.find('"'));
}

/// Replaces each tag that begins with `start`. md4c has escaped every angle bracket and quote that is not its own.
std::string rewrite(std::string_view html, std::string_view start,
                    const std::function<std::string(std::string_view tag, std::string_view address)>& replace) {
    std::string result;
    for (std::size_t at = html.find(start); at != std::string_view::npos; at = html.find(start)) {
        const std::string_view tag = html.substr(at, html.find('>', at) - at + 1);
        result += std::string(html.substr(0, at)) + replace(tag, attributeOf(tag, start));
        html.remove_prefix(at + tag.size());
    }
    return result + std::string(html);
}

std::string percentDecoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned byte = 0;
        const char* digits = text.data() + at + 1;
        const bool coded =
            text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        plain += coded ? static_cast<char>(byte) : text[at];
        at += coded ? 2 : 0;
    }
    return plain;
}

} // namespace

std::optional<PageLink> PageLink::parse(std::string_view address) {
    for (const auto& [kind, scheme] : {std::pair<Kind, std::string_view>(Kind::Show, "show:"),
                                       {Kind::Reuse, "reuse:"},
                                       {Kind::Prints, "prints:"},
                                       {Kind::Origin, "origin:"},
                                       {Kind::Timeline, "timeline:"},
                                       {Kind::Heap, "heap:"}})
        if (address.starts_with(scheme))
            return PageLink{kind, percentDecoded(address.substr(scheme.size()))};
    return std::nullopt;
}

std::vector<PageLink> linksIn(const LessonText& lesson) {
    std::vector<PageLink> links;
    const auto collect = [&](std::string_view /*tag*/, std::string_view address) {
        if (const auto link = PageLink::parse(address))
            links.push_back(*link);
        return std::string();
    };
    for (const std::string* text :
         {&lesson.introduction, &lesson.question, &lesson.see, &lesson.fix, &lesson.hint, &lesson.remember})
        rewrite(rewrite(plainHtml(*text), linkStart, collect), pictureStart, collect);
    return links;
}

std::string pageHtml(std::string_view markdown, const PageSetting& setting) {
    const std::string html = rewrite(plainHtml(markdown), linkStart, [&](std::string_view tag, std::string_view to) {
        const bool onWeb = to.starts_with("https://") || to.starts_with("http://");
        return std::string(onWeb || (setting.keepsPageLinks && PageLink::parse(to)) ? tag : "<a>");
    });
    return rewrite(html, pictureStart, [&](std::string_view tag, std::string_view address) {
        return address == "heap:" ? "</p>" + setting.heap + "<p>" : std::string(attributeOf(tag, " alt=\""));
    });
}

std::string phraseHtml(std::string_view markdown) {
    constexpr std::string_view open = "<p>";
    constexpr std::string_view close = "</p>\n";
    const std::string html = pageHtml(markdown);
    const bool isParagraph = html.starts_with(open) && html.find(close) + close.size() == html.size();
    return isParagraph ? html.substr(open.size(), html.size() - open.size() - close.size()) : html;
}

} // namespace sleuth
