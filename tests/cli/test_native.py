"""Programs that were built without the tool: what is found in them, and which are refused."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BINARY, Result, Sleuth

INCLUDE = BINARY.parents[1] / "include"
HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n"


def build(sleuth: Sleuth, source: str, *flags: str, name: str = "program", compiler: str = "g++") -> Path:
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    sleuth.write(f"{name}.cpp", source)
    done = subprocess.run([compiler, f"-I{INCLUDE}", f"{name}.cpp", "-o", name, *flags], cwd=sleuth.folder,
                          capture_output=True, text=True)
    if done.returncode and "cannot find" in done.stderr:
        pytest.skip(f"{compiler} lacks a library for {flags}")
    assert done.returncode == 0, done.stderr
    return sleuth.folder / name


def run_main(sleuth: Sleuth, body: str, *options: str, before: str = "") -> Result:
    build(sleuth, f"{HEADERS}{before}\nint main(int count, char** words) {{ {body} }}\n")
    return sleuth.run("./program", *options, python=None)


def assert_refused(result: Result, *words: str) -> None:
    assert (result.verdict, result.status) == ("inconclusive", 2), result
    assert all(word in result.reason for word in words), result


@pytest.mark.parametrize("cause, faulty", [
    ("uninitialized", "int* q = new int[4]; shown = q[1];"),
    ("out-of-bounds", "shown = p[4];"),
    ("use-after-free", "free(p); shown = p[1];")])
def test_printed_garbage_and_its_twin(sleuth: Sleuth, cause: str, faulty: str) -> None:
    body = f'int* p = (int*)calloc(4, 4); int shown = p[1]; if (count == 1) {{ {faulty} }} printf("%d\\n", shown);'
    assert run_main(sleuth, body).run_findings == {(cause, "text")}
    assert sleuth.run("./program", "--", "twin").verdict == "stable"


def test_garbage_that_crashes_is_a_finding(sleuth: Sleuth) -> None:
    result = run_main(sleuth, 'int** p = (int**)malloc(8); puts("begun"); return *p ? **p : 0;')
    assert result.run_findings == {("uninitialized", "outcome")}, result


@pytest.mark.parametrize("before, number", [
    ("#include <sys/random.h>", "getrandom(&n, sizeof n, 0)"),
    ("", "getentropy(&n, sizeof n)"),
    ("", "srand(time(0)); n = rand()"),
    ("#include <random>", "n = std::random_device()()")])
def test_unseeded_random_numbers(sleuth: Sleuth, before: str, number: str) -> None:
    result = run_main(sleuth, f'unsigned n; {number}; printf("%u\\n", n);', before=before)
    assert (result.run_findings, result.status) == ({("rng", "text")}, 0), result


def test_a_seed_of_its_own_wins(sleuth: Sleuth) -> None:
    assert run_main(sleuth, 'srand(7); printf("%d\\n", rand());').verdict == "stable"


def test_the_time_as_a_seed_is_not_stable(sleuth: Sleuth) -> None:
    body = 'unsigned seed = time(0); tensorsleuth::probe("drawn", rand_r(&seed));'
    assert run_main(sleuth, body, before="#include <tensorsleuth/probe.h>").verdict == "diverges"


def test_a_timing_that_poison_lengthens_is_a_note(sleuth: Sleuth) -> None:
    result = run_main(sleuth, """
        timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        if (*(char*)malloc(1)) poll(0, 0, 150);
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("sum 42\\ntook %.1f s\\n", end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9);""",
                      before="#include <poll.h>")
    assert result.verdict == "stable" and "follow the clock" in result.notes, result


@pytest.mark.parametrize("reading", ["getchar()", 'fgetc(fopen("/dev/stdin", "r"))', 'system("cat")'])
def test_reading_standard_input_is_not_clean(sleuth: Sleuth, reading: str) -> None:
    assert_refused(run_main(sleuth, f'{reading}; puts("done");'), "standard input")


ARENA = "static char* next; void* cut(size_t size) { if (!next) next = %s; return (next += size + 16) - size; }\n"


@pytest.mark.parametrize("allocator, before", [
    ("malloc", "static char pool[1 << 24];" + ARENA % "pool"
     + 'extern "C" { void* malloc(size_t size) noexcept { return cut(size); } void free(void*) noexcept {} }'),
    ("operator new", ARENA % "(char*)malloc(1 << 20)"
     + "void* operator new(size_t size) { return cut(size); } void operator delete(void*) noexcept {}")],
    ids=["static pool", "arena on the heap"])
def test_an_allocator_of_its_own_is_not_clean(sleuth: Sleuth, allocator: str, before: str) -> None:
    assert_refused(run_main(sleuth, 'printf("%d\\n", *new int[2]());', before=before), "not tested", allocator)


def test_an_uncaught_exception_is_named(sleuth: Sleuth) -> None:
    result = run_main(sleuth, 'throw std::range_error("too far");', before="#include <stdexcept>")
    assert_refused(result, "raised std::range_error: too far")


@pytest.mark.parametrize("ending", ["_exit(0)", "_Exit(0)", "quick_exit(0)", 'execlp("true", "true", NULL)'])
def test_every_way_to_end(sleuth: Sleuth, ending: str) -> None:
    assert run_main(sleuth, f'puts("1"); {ending};').verdict == "stable"


def test_files_are_protected(sleuth: Sleuth) -> None:
    kept = sleuth.write("kept.txt", "mine")
    result = run_main(sleuth, 'fputs("rubbish", fopen("kept.txt", "w")); puts("1");')
    assert kept.read_text() == "mine" and "kept.txt" in result.notes, result


@pytest.mark.parametrize("flag, words", [
    ("-static", "statically linked"), ("-static-pie", "statically linked"), ("-shared", "shared library"),
    ("-c", "object file"), ("-fsanitize=address", "AddressSanitizer"), ("-fsanitize=thread", "ThreadSanitizer"),
    ("-fsanitize=leak", "LeakSanitizer"), ("-Wl,--dynamic-linker=/lib/ld-musl-x86_64.so.1", "musl"),
    ("-Wl,--dynamic-linker=/absent/ld.so", "/absent/ld.so")])
def test_builds_that_cannot_be_tested(sleuth: Sleuth, flag: str, words: str) -> None:
    assert_refused(sleuth.run(build(sleuth, HEADERS + 'int main() { puts("1"); }', "-fPIC", flag)), words)


def test_undefined_behavior_sanitizer_is_no_obstacle(sleuth: Sleuth) -> None:
    program = build(sleuth, HEADERS + 'int main() { printf("%d\\n", *(int*)malloc(4)); }', "-fsanitize=undefined")
    assert sleuth.run(program).run_findings == {("uninitialized", "text")}


def test_handing_over_to_a_static_program_is_not_clean(sleuth: Sleuth) -> None:
    build(sleuth, HEADERS + 'int main() { printf("%d\\n", *(int*)malloc(4)); }', "-static", name="inner")
    assert_refused(run_main(sleuth, 'execl("./inner", "inner", NULL);'), "statically linked")


def test_a_missing_library_is_named(sleuth: Sleuth) -> None:
    library = build(sleuth, "int one() { return 1; }", "-shared", "-fPIC", name="libgone.so")
    program = build(sleuth, "int one(); int main() { return one(); }", "-L.", "-lgone")
    library.unlink()
    assert_refused(sleuth.run(program), "libgone.so")


@pytest.mark.parametrize("mode, words", [(0o4755, "setuid"), (0o644, "chmod +x")])
def test_modes(sleuth: Sleuth, mode: int, words: str) -> None:
    program = build(sleuth, "int main() {}")
    os.chmod(program, mode)
    assert_refused(sleuth.run(program), words)


def test_foreign_and_damaged_programs(sleuth: Sleuth) -> None:
    program = build(sleuth, "int main() {}")
    whole = program.read_bytes()
    for contents, words in [(whole[:18] + b"\xf3\0" + whole[20:], "RISC-V"), (whole[:4] + b"\1" + whole[5:], "32-bit"),
                            (whole[:40], "cut short"), (whole[:2000], "cut short"), (b"MZ\x90\0", "Windows"),
                            (bytes(range(256)), "binary data"), (b"#!/bin/sh\necho 1\n", "#!/bin/sh")]:
        program.write_bytes(contents)
        assert_refused(sleuth.run(program), words)


def test_a_python_script_needs_no_extension(sleuth: Sleuth) -> None:
    assert sleuth.run(sleuth.write("tool", "#!/usr/bin/env python3\nprint(1)\n")).verdict == "stable"
