#include "core/prints/report/report.h"

#include "core/present/exports/escape.h"
#include "core/present/exports/html/page.h"
#include "core/present/heatmap/heatmap.h"
#include "core/prints/keep.h"

#include <fmt/core.h>

#include <algorithm>

namespace sleuth {
namespace {

constexpr std::size_t mostSheets = 3;
constexpr std::size_t longestPrint = 1500;

std::string columnHtml(const JudgedPrint& column) {
    const KeptPrint& print = column.print;
    std::string html = "<figure><figcaption>" + escapeMarkup(headingOf(print)) + "</figcaption>";
    if (print.error.empty())
        html += htmlBlock(print.text, longestPrint);
    html += "<figcaption>" +
            escapeMarkup(cutText(print.error.empty() ? column.losses.summary() : print.error, longestPrint));
    for (const std::string& warning : column.warnings)
        html += "<br><b>" + htmlSentence(warning) + "</b>";
    return html + "</figcaption></figure>\n";
}

} // namespace

std::string printsHtml(const Case& found) {
    std::string html;
    const std::vector<PrintSheet> sheets = keptSheets(found);
    for (const PrintSheet& sheet : std::span(sheets).first(std::min(sheets.size(), mostSheets))) {
        html +=
            fmt::format("<h4><code>{}</code> <small>{}</small></h4>\n",
                        escapeMarkup(sheet.subject.report->capture.name), escapeMarkup(runLabel(*sheet.subject.run)));
        if (!sheet.brokenInvariant.empty())
            html += "<p>It is malformed: " + htmlSentence(sheet.brokenInvariant) + "</p>\n";
        html += "<div class=\"figures\">";
        for (const JudgedPrint& column : sheet.columns)
            html += columnHtml(column);
        html += "</div>\n";
    }
    return html;
}

} // namespace sleuth
