#pragma once

// The one way to write a case to a file, as docs/reference/exports.md describes it.

#include "core/compare/version_parting.h"
#include "core/model/recipe.h"

#include <span>

namespace sleuth {

enum class ExportFormat { Case, Html, Markdown, Json, Junit, Csv };

struct ExportKind {
    ExportFormat format;
    /// With its dot.
    std::string_view suffix;
    std::string_view title;
};

inline constexpr std::array<ExportKind, 6> exportKinds{{{ExportFormat::Html, ".html", "Web page"},
                                                        {ExportFormat::Markdown, ".md", "Bug report in Markdown"},
                                                        {ExportFormat::Json, ".json", "JSON"},
                                                        {ExportFormat::Junit, ".xml", "JUnit XML"},
                                                        {ExportFormat::Csv, ".csv", "Differing elements as CSV"},
                                                        {ExportFormat::Case, ".sleuth", "Case"}}};

/// By its suffix. Throws std::invalid_argument, which lists them.
[[nodiscard]] ExportFormat formatOf(const std::filesystem::path& path);

[[nodiscard]] constexpr bool holdsSeveralCases(ExportFormat format) {
    return format == ExportFormat::Json || format == ExportFormat::Junit;
}

struct ExportOptions {
    /// For Markdown and HTML. Exporting runs nothing, so `findPlainRecipe` is the caller's to call, if the user agrees.
    std::optional<PlainRecipe> recipe;
    /// For HTML: makes the section on the prints that the case keeps. Null leaves it out.
    std::string (*printsSection)(const Case&) = nullptr;
    /// For JUnit. See FailOn.
    std::vector<std::string> failOn{"faults"};
    /// For JSON on several interpreters.
    std::vector<VersionParting> partings;
    /// Their garbage may be private.
    bool omitsNaturalRuns = false;
    /// Unset, the suffix decides.
    std::optional<ExportFormat> format;
};

/// Replaces the file whole or not at all. Returns warnings: that it holds garbage which may be private,
/// what was left out. Throws std::exception, which names the cause.
[[nodiscard]] std::vector<Message> exportCase(const Case& found, const std::filesystem::path& path,
                                              const ExportOptions& options = {});

/// The same for several cases, in a format that holds them. If they were run on several interpreters, name those:
/// see `tabulateVersions`.
[[nodiscard]] std::vector<Message> exportCases(std::span<const Case> cases,
                                               const std::vector<std::string>& interpreters,
                                               const std::filesystem::path& path, const ExportOptions& options = {});

/// The warning that `exportCase` would give about raw garbage from natural runs; or nothing.
[[nodiscard]] Message privacyWarning(const Case& found, ExportFormat format);

} // namespace sleuth
