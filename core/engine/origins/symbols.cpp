#include "core/engine/origins/symbols.h"

#include "core/base/installation.h"
#include "core/base/source_text.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace fs = std::filesystem;

namespace sleuth {
namespace {

/// libdw's own search would ask debuginfod servers over the network.
int findLocalDebugInfo(Dwfl_Module* module, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word,
                       char** foundPath) {
    const unsigned char* bytes = nullptr;
    GElf_Addr address = 0;
    const int size = dwfl_module_build_id(module, &bytes, &address);
    if (size < 2)
        return -1;
    const std::string path =
        fmt::format("/usr/lib/debug/.build-id/{:02x}/{:02x}.debug", bytes[0], fmt::join(bytes + 1, bytes + size, ""));
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file >= 0)
        *foundPath = ::strdup(path.c_str());
    return file;
}

std::shared_ptr<Dwfl> openModule(const std::string& path) {
    static const Dwfl_Callbacks callbacks{.find_debuginfo = findLocalDebugInfo};
    std::shared_ptr<Dwfl> session(dwfl_begin(&callbacks), dwfl_end);
    dwfl_report_elf(session.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session.get(), nullptr, nullptr);
    return session;
}

std::string demangled(const char* symbol) {
    if (!symbol)
        return "";
    const std::unique_ptr<char, decltype(&std::free)> name(
        std::string_view(symbol).starts_with("_Z") ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr,
        std::free);
    return name ? name.get() : symbol;
}

Dwarf_Word numberOf(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
    return value;
}

const char* textOf(Dwarf_Die& entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
}

/// The inlined calls around an address, the innermost first.
std::vector<Dwarf_Die> inlinedCalls(Dwarf_Die* unit, Dwarf_Addr address) {
    Dwarf_Die* scopes = nullptr;
    std::vector<Dwarf_Die> calls;
    if (dwarf_getscopes(unit, address, &scopes) <= 0)
        return calls;
    // Those scopes go on into the inlined function's definition. Its callers enclose the innermost one.
    Dwarf_Die* enclosing = nullptr;
    const int count = dwarf_getscopes_die(scopes, &enclosing);
    std::free(scopes);
    for (int index = 0; index < count; ++index)
        if (dwarf_tag(&enclosing[index]) == DW_TAG_inlined_subroutine)
            calls.push_back(enclosing[index]);
    std::free(enclosing);
    return calls;
}

/// faulthandler writes what is not ASCII as \xe9, \u20ac or \U0001f600.
std::string unescaped(std::string_view text) {
    std::u32string characters;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char kind = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
        const std::size_t digits = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
        const std::string hex(digits == 0 ? "" : text.substr(at + 2, digits));
        char* end = nullptr;
        const auto code = static_cast<char32_t>(std::strtoul(hex.c_str(), &end, 16));
        const bool isEscape = digits != 0 && end == hex.c_str() + digits;
        const bool isCharacter = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
        characters += !isEscape ? static_cast<char32_t>(text[at] & 0x7F) : isCharacter ? code : U'?';
        at += isEscape ? digits + 1 : 0;
    }
    return fs::path(characters).string();
}

/// at::_ops names a struct after the operator and its overload, as in "empty_memory_format" or "add__Tensor".
std::string withoutOverload(std::string name) {
    for (std::size_t at = 1; at + 1 < name.size(); ++at)
        if (name[at] == '_' && name[at + 1] >= 'A' && name[at + 1] <= 'Z')
            name.resize(at);
    for (const std::string_view overload : {"_out", "_memory_format", "_source", "_names", "_dim", "_int", "_self"})
        if (name.ends_with(overload))
            name.resize(name.size() - overload.size());
    return name;
}

/// "empty" for "torch::empty(c10::ArrayRef<long>)".
std::string unqualified(std::string_view function) {
    function = function.substr(0, function.find('('));
    return std::string(function.substr(function.find_last_of(": ") + 1));
}

std::string_view between(std::string_view text, std::string_view prefix, std::string_view suffix) {
    if (!text.starts_with(prefix))
        return {};
    text.remove_prefix(prefix.size());
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return end != std::string_view::npos && text.substr(end).starts_with(suffix) ? text.substr(0, end)
                                                                                 : std::string_view();
}

} // namespace

Stack parsePythonStack(const std::string& dump, const std::map<std::uint64_t, std::string>& userFiles) {
    constexpr std::string_view opening = "  File \"";
    constexpr std::string_view afterFile = "\", line ";
    Stack stack;
    std::istringstream lines(dump);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t fileEnd = line.rfind(afterFile);
        const std::size_t nameStart = line.find(" in ", fileEnd);
        if (!line.starts_with(opening) || nameStart == std::string::npos)
            continue;
        const std::string file = unescaped(std::string_view(line).substr(opening.size(), fileEnd - opening.size()));
        if (file.starts_with((dataFolder() / "python").string()))
            continue;
        stack.push_back(
            {.function = unescaped(std::string_view(line).substr(nameStart + 4)),
             .file = fs::path(file).lexically_normal(),
             .line = std::atoi(line.c_str() + fileEnd + afterFile.size()),
             .inUserCode = std::ranges::any_of(userFiles, [&](const auto& known) { return known.second == file; })});
    }
    return stack;
}

std::vector<std::string> operatorsIn(const Stack& nativeStack) {
    std::vector<std::string> dispatched;
    // Before 1.10 there is no at::_ops, and an operator is a function of its own name.
    std::vector<std::string> named;
    for (const StackFrame& frame : nativeStack) {
        // What lies outside the user's own code, or the interpreter's, only led up to it.
        if (frame.inUserCode || frame.function.starts_with("_PyEval_EvalFrame"))
            break;
        if (const auto node = between(frame.function, "torch::autograd::generated::", "::apply("); !node.empty()) {
            (dispatched.empty() ? named : dispatched).emplace_back(node);
            break;
        }
        if (const auto name = between(frame.function, "at::_ops::", "::call("); !name.empty())
            dispatched.push_back("aten::" + withoutOverload(std::string(name)));
        for (const char* prefix : {"at::", "at::Tensor::"})
            if (const auto name = between(frame.function, prefix, "("); !name.empty())
                named.push_back("aten::" + withoutOverload(std::string(name)));
    }
    return dispatched.empty() ? named : dispatched;
}

std::string operatorIn(const Stack& nativeStack) {
    const std::vector<std::string> operators = operatorsIn(nativeStack);
    return operators.empty() ? "" : operators.back();
}

std::string sourceText(const SourceLine& at) {
    if (!at.known())
        return "";
    std::istringstream lines(readSource(at.file));
    std::string line;
    for (int number = 0; number < at.line; ++number)
        if (!std::getline(lines, line))
            return "";
    line.erase(line.find_last_not_of(" \t\r") + 1);
    return line.erase(0, line.starts_with("\xEF\xBB\xBF") ? 3 : line.find_first_not_of(" \t"));
}

void Symbolizer::appendFrames(const heap::NativeFrame& raw, Stack& stack) {
    const std::string path(raw.module.data(), ::strnlen(raw.module.data(), raw.module.size()));
    if (path.empty() || fs::path(path).filename().string().starts_with("libtensorsleuth_"))
        return;
    auto& session = modules_[path];
    if (!session)
        session = openModule(path);
    Dwfl_Module* module = dwfl_addrmodule(session.get(), raw.address);
    StackFrame frame{.module = path};
    const auto place = [&frame](const char* file, const char* folder, int line) {
        frame.file = file ? (fs::path(folder ? folder : "") / file).lexically_normal().string() : "";
        frame.line = line;
        frame.inUserCode = line > 0 && isUsersSource(frame.file);
    };

    Dwarf_Addr bias = 0;
    if (Dwarf_Die* unit = module ? dwfl_module_addrdie(module, raw.address, &bias) : nullptr) {
        const char* folder = textOf(*unit, DW_AT_comp_dir);
        int line = 0;
        const char* file =
            dwfl_lineinfo(dwfl_module_getsrc(module, raw.address), nullptr, &line, nullptr, nullptr, nullptr);
        place(file, folder, line);
        Dwarf_Files* files = nullptr;
        dwarf_getsrcfiles(unit, &files, nullptr);
        for (Dwarf_Die& call : inlinedCalls(unit, raw.address - bias)) {
            const char* mangled = textOf(call, DW_AT_linkage_name);
            frame.function = demangled(mangled ? mangled : textOf(call, DW_AT_name));
            stack.push_back(frame);
            place(dwarf_filesrc(files, numberOf(call, DW_AT_call_file), nullptr, nullptr), folder,
                  static_cast<int>(numberOf(call, DW_AT_call_line)));
        }
    }
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* name =
        module ? dwfl_module_addrinfo(module, raw.address, &offset, &symbol, nullptr, nullptr, nullptr) : nullptr;
    // In a stripped library the nearest symbol may be another function's.
    frame.function = offset < symbol.st_size ? demangled(name) : "";
    stack.push_back(frame);
}

Stack Symbolizer::stackOf(std::span<const heap::NativeFrame> frames) {
    Stack stack;
    for (const heap::NativeFrame& frame : frames) {
        appendFrames(frame, stack);
        if (!stack.empty() && stack.back().function.starts_with("_PyEval_EvalFrame"))
            break;
    }
    return stack;
}

std::optional<BlockEvent> Symbolizer::eventOf(const Run& run, heap::Moment moment) {
    const auto recorded = run.heap.stacks.find(moment);
    if (recorded == run.heap.stacks.end())
        return std::nullopt;
    BlockEvent event =
        eventIn(parsePythonStack(recorded->second.python, run.heap.sourceFiles), stackOf(recorded->second.native));
    if (moment != heap::Moment::Allocated)
        return event;
    event.calls = run.heap.blockCalls;
    const Stack& stack = event.pythonStack.empty() ? event.nativeStack : event.pythonStack;
    // A native stack names the callee itself. A call in Python may return a module, and not the block.
    if (const auto own = std::ranges::find_if(stack, &StackFrame::inUserCode);
        event.calls.empty() && own != stack.end() && own != stack.begin())
        event.calls.push_back({unqualified(std::prev(own)->function)});
    return event;
}

BlockEvent eventIn(Stack pythonStack, Stack nativeStack) {
    BlockEvent event{.pythonStack = std::move(pythonStack), .nativeStack = std::move(nativeStack)};
    const Stack& stack = event.pythonStack.empty() ? event.nativeStack : event.pythonStack;
    if (const auto own = std::ranges::find_if(stack, &StackFrame::inUserCode); own != stack.end())
        event.at = {own->file, own->line};
    event.source = sourceText(event.at);
    event.op = operatorIn(event.nativeStack);
    return event;
}

} // namespace sleuth
