#include "core/engine/origins/miscompilation.h"

#include "core/engine/origins/symbols.h"
#include "core/model/message.h"

#include <fmt/core.h>

namespace sleuth {
namespace {

struct Account {
    std::string explanation;
    std::string hint;
};

Account accountOfOperator(const Miscompilation& fault) {
    return {fmt::format("the custom operator {} {}. Eager code does not mind, but the compiler relies on it", fault.op,
                        fault.what),
            fault.isUsers ? "The fault is in the operator's definition: declare what it writes, as `Tensor(a!)` or in "
                            "`mutates_args`, return new tensors, and make its fake kernel match. "
                            "`torch.library.opcheck` tests all three."
                          : "The fault is in the library that defines the operator."};
}

/// Of a stage that reads Python, and may compute something else from the start.
Account accountOfCapture(const Miscompilation& fault) {
    const std::string explanation = fmt::format(
        "{} differs from the Python code: {}{}",
        fault.stage == "Dynamo" ? "Dynamo's graph" : "the result of " + fault.stage, fault.what,
        fault.at.known() ? fmt::format(". Eager's {} at {} is the first value on the way there that it never computes",
                                       fault.op, describe(fault.at))
                         : "");
    if (fault.stage == "torch.jit.trace")
        return {explanation, "A trace keeps the branches, Python numbers and mode of the one call that it saw. Use "
                             "`torch.jit.script` or `torch.compile`, or trace again when those change."};
    if (fault.stage == "Dynamo")
        return {explanation, "If that line reads something that changes between calls, no guard has noticed the "
                             "change: pass it as an argument, or call `torch.compiler.reset()`."};
    return {explanation, ""};
}

Account accountOfGraph(const Miscompilation& fault) {
    const std::string compiler = fault.stage.empty() ? "the compiler" : fault.stage;
    if (!fault.at.known())
        return {fmt::format("on equal inputs, what {} makes of a graph differs from eager: {}. No one node was "
                            "confirmed as the first to go wrong",
                            compiler, fault.what)};
    if (fault.isLatent)
        return {fmt::format("{} at {} is compiled so that {}. A later write to one of them shows it", fault.op,
                            describe(fault.at), fault.what),
                "Clone the result before you write to it."};
    return {
        fmt::format("{} gets {} at {} wrong. Compiled up to the node before, the graph agrees with eager. With this "
                    "one, {}",
                    compiler, fault.op, describe(fault.at), fault.what),
        std::string(wordsFor(Cause::Compiled).advice)};
}

} // namespace

Origin originOf(const Miscompilation& fault) {
    const Account account = fault.stage == "operator"                                         ? accountOfOperator(fault)
                            : fault.stage == "Dynamo" || fault.stage.starts_with("torch.jit") ? accountOfCapture(fault)
                                                                                              : accountOfGraph(fault);
    Origin origin{.cause = Cause::Compiled,
                  .allocated = {fault.at, sourceText(fault.at), fault.op},
                  .explanation = asSentence(account.explanation),
                  .stage = fault.stage};
    // Python that acts otherwise when it is traced may mean to, so the capture's fault is left open.
    const bool isOpen = fault.stage == "Dynamo" || fault.stage == "torch.jit.script";
    const FaultIn faultIn = fault.isUsers ? FaultIn::Script : isOpen ? FaultIn::Unknown : FaultIn::Library;
    if (fault.at.known())
        origin.culprit = Culprit{fault.at, origin.allocated.source, fault.op, faultIn, account.hint};
    return origin;
}

} // namespace sleuth
