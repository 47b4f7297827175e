#include "core/present/exports/html/page.h"

#include "core/present/exports/escape.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

constexpr std::string_view style = R"css(
:root { --page: #fff; --ink: #1c2026; --faint: #5d6570; --panel: #f3f4f6; --cell: #e6e8eb; --rule: #d4d8dd;
  --stable: #1f5aa6; --diverges: #b3261e; --inconclusive: #8a5a00; --guilty: #ffe0cc; color-scheme: light dark; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #17191d; --ink: #e4e6ea; --faint: #a0a7b1; --panel: #22252b; --cell: #31353c; --rule: #3b4048;
    --stable: #86b6ec; --diverges: #ff8a80; --inconclusive: #f0c060; --guilty: #5a2c10; }
}
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { max-width: 66rem; margin: 0 auto; padding: 1.5rem 1.5rem 5rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0 0 .6rem; }
h2 { font-size: 1.2rem; margin: 2rem 0 .6rem; border-bottom: 1px solid var(--rule); }
h3 { font-size: 1.05rem; margin: 1.4rem 0 .4rem; }
h4 { font-size: 1rem; margin: 1rem 0 .2rem; }
h2, h3, h4, summary { break-after: avoid; }
p, ul { margin: .4rem 0; }
a { color: var(--stable); }
code, pre, .map { font-family: ui-monospace, "DejaVu Sans Mono", monospace; }
code { font-size: .9em; background: var(--panel); padding: 0 .2em; border-radius: 3px; }
pre { font-size: 12.5px; line-height: 1.4; margin: .4rem 0; padding: .6rem .8rem; background: var(--panel);
  border-radius: 4px; white-space: pre-wrap; tab-size: 4; }
pre code { font-size: inherit; padding: 0; }
small, figcaption, .faint { color: var(--faint); font-weight: normal; }
summary { cursor: pointer; color: var(--faint); }
.verdict { padding: .7rem 1rem; border-left: 6px solid var(--accent); background: var(--panel); font-size: 1.08rem; }
.verdict b { color: var(--accent); }
.stable { --accent: var(--stable); } .diverges { --accent: var(--diverges); }
.inconclusive { --accent: var(--inconclusive); }
.rows { border-collapse: collapse; font-size: .92rem; }
.rows th, .rows td { padding: .15rem 1.2rem .15rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--rule); overflow-wrap: normal; }
.rows td:last-child, .rows code { overflow-wrap: anywhere; }
.source > span { display: block; padding-left: 3.6em; text-indent: -3.6em; }
.source > span::before { content: attr(data-line); display: inline-block; width: 2.6em; margin-right: 1em; text-indent: 0;
  text-align: right; color: var(--faint); }
.source .guilty { background: var(--guilty); }
.source i { font-family: system-ui, sans-serif; color: var(--diverges); margin-left: 1.5em; }
.figures { display: flex; flex-wrap: wrap; gap: .8rem 1.4rem; margin: .5rem 0; align-items: flex-start; }
figure { margin: 0; max-width: 100%; break-inside: avoid; }
figcaption { font-size: .85rem; line-height: 1.3; margin-bottom: .15rem; width: 0; min-width: max(100%, 11rem); }
.map { border-spacing: 1px; font-size: 11px; line-height: 1; white-space: nowrap; overflow-wrap: normal; }
.map th { color: var(--faint); font-size: 10px; font-weight: normal; padding: 0 3px; }
.map tr > th:first-child { text-align: right; }
.map td { position: relative; min-width: 22px; height: 22px; padding: 0 3px; text-align: center; background: var(--cell); }
.map td:not([data-tip]) { background: none; min-width: 6px; height: 6px; }
.map td.suspect { box-shadow: inset 0 0 0 1px #000, inset 0 0 0 2px #fff; font-weight: bold; padding: 0 5px; }
.map.fine td[data-tip] { min-width: 9px; width: 9px; height: 9px; padding: 0; font-size: 8px; }
.map.fine th { font-size: 8px; text-align: left; padding: 0 2px 0 0; }
.map.timeline td[data-tip] { min-width: 14px; height: 14px; padding: 0; font-size: 9px; color: #fff; }
.map.timeline th { text-align: left; }
.map td[data-tip]:hover { outline: 2px solid var(--ink); z-index: 1; }
.map td[data-tip]:hover::after { content: attr(data-tip); position: absolute; left: 0; top: calc(100% + 6px);
  padding: .4rem .6rem; background: var(--ink); color: var(--page); border-radius: 4px; font-size: 12px;
  font-weight: normal; line-height: 1.4; text-align: left; white-space: pre; pointer-events: none; }
.legend { font-size: .85rem; color: var(--faint); break-before: avoid; }
.legend > span { margin-right: 1.1em; white-space: nowrap; }
.swatch { display: inline-block; min-width: 1.4em; height: 1.4em; line-height: 1.4em; text-align: center;
  vertical-align: middle; font: bold .85em/1.4em ui-monospace, monospace; background: var(--cell); }
.swatch.bar { width: 7em; }
@media print {
  html { font-size: 12px; }
  body { max-width: none; padding: 0; font-size: 11.5px; }
  pre { font-size: 9.5px; }
  .map { zoom: .8; }
  details:not([open]) { display: none; }
  tr, .verdict { break-inside: avoid; }
}
)css";

} // namespace

std::string htmlPage(std::string_view title, std::string_view body) {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{}</title>\n<style>{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
        escapeMarkup(title), style, body);
}

std::string htmlBlock(std::string_view text, std::size_t longest) {
    if (text.size() <= longest)
        return "<pre>\n" + escapeMarkup(text) + "</pre>\n";
    std::size_t tail = text.size() - longest / 2;
    while (tail < text.size() && (text[tail] & 0xC0) == 0x80)
        ++tail;
    return fmt::format("<pre>\n{}\n<span class=\"faint\">({} bytes are left out)</span>\n{}</pre>\n",
                       escapeMarkup(cutText(text, longest / 2)), tail - longest / 2, escapeMarkup(text.substr(tail)));
}

} // namespace sleuth
