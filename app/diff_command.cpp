#include "app/diff_command.h"

#include "app/report_command.h"
#include "core/base/output_file.h"
#include "core/casefile/case_file.h"
#include "core/engine/answers/answer_files.h"
#include "core/present/terminal/diff_report.h"

#include <unistd.h>

namespace sleuth {

int diffCases(const DiffOptions& options) {
    const bool jsonToFile = !options.jsonPath.empty() && options.jsonPath != "-";
    if (jsonToFile)
        for (const std::string& input : {options.beforePath, options.afterPath})
            checkWritable(options.jsonPath, input);
    const Case before = loadCase(options.beforePath);
    Case after = loadCase(options.afterPath);
    AnswerFiles(options.answerFiles, options.tolerance).addTo(after);

    const DiffReport report(before, after);
    printNow(options.jsonPath == "-" ? report.json() : report.text(Style::forDescriptor(STDOUT_FILENO)));
    if (jsonToFile)
        replaceFile(options.jsonPath, report.json());
    return report.exitStatus();
}

} // namespace sleuth
