#include "app/commands/command.h"
#include "app/commands/shared_options.h"
#include "app/compare_command.h"
#include "app/interrupt.h"

#include <CLI/CLI.hpp>

namespace sleuth {
namespace {

Action declareCompare(CLI::App& compare) {
    const auto options = std::make_shared<CompareOptions>();
    compare.add_option("files", options->paths,
                       "Two or more: .npy, .npz, safetensors, .pt, .pt2, CSV, pasted prints, or folders");
    compare.add_option("--rtol", options->relativeTolerance, "Allow this difference, relative to the first file")
        ->option_text("R");
    compare.add_option("--atol", options->absoluteTolerance, "Allow this absolute difference")->option_text("A");
    compare.add_option("--json", options->jsonPath, "Write the result as JSON; - for standard output")
        ->option_text("FILE");
    compare.add_option("--save", options->casePath, "Save the comparison as a case")->option_text("FILE.sleuth");
    addOutputFiles(compare, options->outputs);
    compare.footer("Without --rtol or --atol, bits are compared.\n"
                   "Exit status: 0 no difference; 1 a difference; 2 not all was compared, or bad input.");
    return [options](const std::vector<std::string>& rest) {
        options->paths.insert(options->paths.end(), rest.begin(), rest.end());
        return compareSaved(*options, stopOnInterrupt());
    };
}

const Subcommand compareSubcommand(20, "compare", "Compare tensors that were saved or printed elsewhere",
                                   declareCompare);

} // namespace
} // namespace sleuth
