"""`tensorsleuth run repro.cpp`: compiling, and the cache."""
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BINARY, Result, Sleuth
from test_native import HEADERS, assert_refused, build

# Garbage is printed unless WRITTEN is 2.
PARTLY_WRITTEN = HEADERS + """
    int main() {
        int* pair = new int[2];
        memset(pair, 0, 4 * WRITTEN);
        printf("%d\\n", pair[1]);
    }
"""

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="there is no g++")


def run_source(sleuth: Sleuth, source: str, *options: str, name: str = "repro.cpp", **variables: str) -> Result:
    if not shutil.which("g++"):
        pytest.skip("there is no g++")
    sleuth.environment.update({"XDG_CACHE_HOME": str(sleuth.folder / "cache"), **variables})
    sleuth.write(name, source)
    return sleuth.run(name, *options, python=None)


def count_compilations(sleuth: Sleuth) -> Path:
    """Puts a compiler in CXX that adds a letter to the returned file for each compilation."""
    tally = sleuth.write("tally", "")
    script = f'#!/bin/sh\ncase "$*" in *" -c "*) printf x >> "{tally}";; esac\nexec g++ "$@"\n'
    sleuth.write("counting-compiler", script).chmod(0o755)
    sleuth.environment["CXX"] = str(sleuth.folder / "counting-compiler")
    return tally


def test_the_cache_follows_source_headers_and_flags(sleuth: Sleuth) -> None:
    tally = count_compilations(sleuth)
    name, source = "a $folder #1/repro.cpp", '#include "own header.h"\n' + PARTLY_WRITTEN
    header = sleuth.write("a $folder #1/own header.h", "#define WRITTEN 1\n")
    assert run_source(sleuth, source, name=name).verdict == "diverges"
    header.touch()
    assert run_source(sleuth, source, name=name).verdict == "diverges"
    assert tally.read_text() == "x"

    header.write_text("#define WRITTEN 2\n")
    assert run_source(sleuth, source, name=name).verdict == "stable"
    assert run_source(sleuth, source.replace("4 *", "0 *"), name=name).verdict == "diverges"
    assert run_source(sleuth, PARTLY_WRITTEN, CXXFLAGS="-DWRITTEN='(1 + 1)'").verdict == "stable"
    assert run_source(sleuth, PARTLY_WRITTEN, CXXFLAGS="-DWRITTEN='(1 + 0)'").verdict == "diverges"


@pytest.mark.parametrize("flag", ["-shared", "-c"])
def test_the_library_in_ldflags_is_the_one_that_runs(sleuth: Sleuth, flag: str) -> None:
    source = "int written();\n#define WRITTEN written()\n" + PARTLY_WRITTEN
    name, flags = ("libpart.so", "-L. -lpart") if flag == "-shared" else ("part.o", "part.o")
    for written, verdict in [(1, "diverges"), (2, "stable")]:
        build(sleuth, f"int written() {{ return {written}; }}", "-fPIC", flag, name=name)
        assert run_source(sleuth, source, LDFLAGS=flags).verdict == verdict


def test_two_at_once_compile_once(sleuth: Sleuth) -> None:
    tally = count_compilations(sleuth)
    sleuth.write("repro.cpp", "#define WRITTEN 1\n" + PARTLY_WRITTEN)
    environment = {**sleuth.environment, "XDG_CACHE_HOME": str(sleuth.folder / "cache")}
    both = [subprocess.Popen([BINARY, "run", "repro.cpp", "--json", "-"], cwd=sleuth.folder, env=environment,
                             stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(process.communicate()[0])["verdict"] for process in both] == ["diverges"] * 2
    assert tally.read_text() == "x"


def test_a_parallel_loop_in_a_header_gets_its_threads(sleuth: Sleuth) -> None:
    sleuth.write("team.h", """
        inline int teamSize() {
            int size = 0;
        #pragma omp parallel reduction(+ : size)
            size += 1;
            return size;
        }
    """)
    result = run_source(sleuth, HEADERS + '#include "team.h"\nint main() { printf("%d\\n", teamSize()); }')
    assert result.run_findings == {("threads", "text")}, result


@pytest.mark.parametrize("source, variables, words", [
    ("int main() {\n  return absent;\n}", {}, ["does not compile", "repro.cpp:2", "absent"]),
    ("int absent();\nint main() { return absent(); }", {}, ["does not link", "absent()"]),
    ("#include <ATen/ATen.h>", {"CXXFLAGS": "-nostdinc"}, ["libtorch-dev"]),
    ("int main() {}", {"LDFLAGS": "-labsent"}, ["does not link", "-labsent"]),
    ("int main() {}", {"CXX": "absent-compiler"}, ["absent-compiler"]),
    ("int main() {}", {"CXXFLAGS": "'-O1"}, ["CXXFLAGS", "quote"]),
    ("int main() {}", {"CXXFLAGS": "-fsanitize=address"}, ["AddressSanitizer"]),
    ("int main() {}", {"XDG_CACHE_HOME": "/dev/null"}, ["XDG_CACHE_HOME"])])
def test_failures_name_their_cause(sleuth: Sleuth, source: str, variables: dict, words: list) -> None:
    assert_refused(run_source(sleuth, source, **variables), *words)
