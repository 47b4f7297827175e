"""--memcheck with the real Valgrind. The NumPy scripts share one call, and so one import."""
import functools
import os
import shutil
import subprocess
import textwrap

import pytest
from conftest import ROOT, SYSTEM_PYTHON, Result, has_module, make_sleuth

needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="Valgrind is not installed")

SCRIPTS = {
    "garbage.py": """
        import numpy as np
        np.ones(6, "int32")  # NumPy would hand this block out again, defined.
        out = np.empty((2, 3), "int32")
        out[:, :2] = 1
        np.save("out", out)
        np.save("turned", out.T[::-1])
        np.save("again", out + 1)
        steered = np.array([2 if out[0, 2] else 3])
        masked = np.empty(2, "uint16") & np.uint16(0x0F01)
        np.savez("rest", steered=steered, masked=masked)
    """,
    "no_effect.py": """
        import numpy as np
        out = np.empty(4, "int32") * np.zeros(4, "int32")
        print(out)
    """,
    "beyond.py": """
        import numpy as np
        view = np.lib.stride_tricks.as_strided(np.ones(4, "int32"), (6,), (4,))
        print(view)
    """,
    "clean.py": """
        import numpy as np
        scratch = np.empty((3, 4))
        scratch[:, ::2] = 2
        print("gaps:", scratch[:, ::2], "none:", np.empty(0), "scalar:", np.float32(1))
    """,
    "workers.py": """
        import os
        import numpy as np
        child = os.fork()
        if child == 0:
            print(np.empty(1)[0] > 0, file=open(os.devnull, "w"))
            os._exit(0)
        print(np.array([os.waitpid(child, 0)[1]]))
        assert os.system("true") == 0
    """,
}


def indices(part):
    assert part["count"] == sum(stop - start for start, stop in part["elements"])
    return [index for start, stop in part["elements"] for index in range(start, stop)]


def undefined(result, name):
    return indices(result.capture(name)["memcheck"])


def combined(result, name):
    return {kind: indices(part) for kind, part in result.capture(name)["memcheck"]["combined"].items()}


def user_function(stack):
    return next(frame["function"] for frame in stack if frame["user"]).partition("(")[0]


def cases_of(result):
    done = subprocess.CompletedProcess([], result.status, result.stdout, result.stderr)
    return {case["scenario"]["name"]: Result(done, case) for case in result.json["cases"]}


def replace_valgrind(sleuth, body):
    sleuth.write("tools/valgrind", "#!/bin/sh\n" + textwrap.dedent(body)).chmod(0o755)
    sleuth.environment["PATH"] = f"{sleuth.folder / 'tools'}:{os.environ['PATH']}"


def count_valgrind_starts(sleuth):
    """Returns what reads the count."""
    log = sleuth.folder / "starts"
    replace_valgrind(sleuth, f'case "$*" in *--tool=*) echo >> {log};; esac\nexec {shutil.which("valgrind")} "$@"')
    return lambda: len(log.read_text())


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    if not has_module(SYSTEM_PYTHON, "numpy"):
        pytest.skip("there is no NumPy")
    sleuth = make_sleuth(tmp_path_factory, SYSTEM_PYTHON)
    starts = count_valgrind_starts(sleuth)
    sleuth.environment["VALGRIND_OPTS"] = "--undef-value-errors=no"  # It must not reach our runs.
    for name, source in SCRIPTS.items():
        sleuth.write(name, source)
    first, *others = SCRIPTS
    result = sleuth.run(first, *others, "--memcheck", "--no-origin")
    result.starts = starts()
    return result


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if not shutil.which("c++"):
        pytest.skip("there is no C++ compiler")
    folder = tmp_path_factory.mktemp("program")
    subprocess.run(["c++", "-O0", "-gdwarf-4", "-w", "-I", ROOT / "core/guest/probe/include",
                    ROOT / "tests/memcheck/repro.cpp", "-o", "repro", "-ldl"], cwd=folder, check=True)
    return folder / "repro"


@pytest.fixture
def native(sleuth, program):
    return lambda mode, *options: sleuth.run(program, "--memcheck", "--no-origin", *options, "--", mode)


@functools.lru_cache(maxsize=None)
def cpu_flags():
    with open("/proc/cpuinfo") as info:
        return set(info.read().split())


@needs_valgrind
class TestPython:
    def test_scenarios_share_one_import_and_one_report(self, batch):
        assert batch.starts == 1
        assert list(batch.json) == ["format", "verdict", "reason", "code", "cases"]
        assert list(cases_of(batch)) == list(SCRIPTS)
        assert (batch.status, batch.verdict) == (1, "diverges"), batch
        assert {case["memcheck"]["state"] for case in batch.json["cases"]} == {"complete"}

    def test_garbage_is_undefined_through_views_and_after_a_capture(self, batch):
        result = cases_of(batch)["garbage.py"]
        assert combined(result, "out") == {"garbage-in-result": [2, 5], "clean": [0, 1, 3, 4]}
        assert undefined(result, "out.T[::-1]") == [0, 1]
        assert undefined(result, "out + 1") == [2, 5]
        assert "garbage in the result" in batch.stdout

    def test_a_branch_on_garbage_gives_defined_values_that_change(self, batch):
        assert combined(cases_of(batch)["garbage.py"], "steered") == {"changed-only": [0]}

    def test_single_bits(self, batch):
        result = cases_of(batch)["garbage.py"]
        assert result.capture("masked")["memcheck"]["bits"] == [{"range": [0, 2], "mask": "0x0f01"}]
        assert result.capture("out")["memcheck"]["bits"] == []

    def test_garbage_without_effect_is_stable_and_said_first(self, batch):
        result = cases_of(batch)["no_effect.py"]
        assert result.verdict == "stable"
        assert "all 4 elements are undefined for memcheck, with no effect seen" in result.reason
        assert combined(result, "out") == {"no-effect-seen": [0, 1, 2, 3]}
        assert "out" in result.json["memcheck"]["errors"][0]["captures"]
        assert {error["source"]["kind"] for error in result.json["memcheck"]["errors"]} == {"heap"}

    def test_unaddressable_elements_do_not_read_as_defined(self, batch):
        result = cases_of(batch)["beyond.py"]
        assert undefined(result, "view") == [4, 5]
        [source] = result.capture("view")["memcheck"]["sources"]
        assert source["kind"] == "beside-block" and "0 bytes after a block of size 16" in source["text"]

    def test_a_clean_script_has_no_errors_and_its_gaps_do_not_count(self, batch):
        result = cases_of(batch)["clean.py"]
        assert result.verdict == "stable" and "memcheck" not in result.reason.lower()
        assert [undefined(result, name) for name in ("gaps", "none", "scalar")] == [[], [], []]
        assert undefined(result, "scratch") == [1, 3, 5, 7, 9, 11]
        assert result.json["memcheck"]["errors"] == []

    def test_a_forked_worker_lives_and_its_errors_are_reported(self, batch):
        memcheck = cases_of(batch)["workers.py"].json["memcheck"]
        assert "heap" in {error["source"]["kind"] for error in memcheck["errors"]}
        assert any("other processes" in note for note in memcheck["notes"])

    def test_other_cpu_code_is_said(self, batch):
        hidden = batch.json["cases"][0]["memcheck"]["hidden_cpu_features"]
        assert ("avx512f" in hidden) == ("avx512f" in cpu_flags())
        assert "avx2" not in hidden
        assert ("ran other code" in batch.stdout) == bool(hidden)


@needs_valgrind
class TestNative:
    def test_stack_garbage_is_a_finding_that_the_fills_miss(self, sleuth, program, native):
        assert sleuth.run(program, "--", "stack").verdict == "stable"
        result = native("stack")
        assert (result.status, result.verdict) == (1, "diverges"), result
        assert result.elements("out") == {"uninitialized": [2, 3]}
        assert result.capture("out")["findings"][0]["seen_by"] == "memcheck"
        assert "local variable in `copyLocal` (repro.cpp:" in result.reason
        assert "cases" not in result.json

    def test_its_twin_is_clean(self, native):
        result = native("twin")
        assert (result.status, combined(result, "out")) == (0, {"clean": [0, 1, 2, 3]}), result
        assert result.json["memcheck"]["errors"] == []

    def test_printed_stack_garbage_needs_no_probe(self, native):
        result = native("printed")
        assert (result.status, result.run_findings) == (1, {("uninitialized", "text")}), result

    def test_a_branch_on_stack_garbage_is_not_clean(self, native):
        result = native("branch")
        assert (result.status, result.verdict, undefined(result, "out")) == (2, "inconclusive", []), result
        assert "copyLocal" in result.reason

    def test_equal_captures_keep_their_own_sources_past_a_hundred_errors(self, native):
        result = native("sources")
        sources = [capture["memcheck"]["sources"] for capture in result.json["captures"]]
        assert [user_function(source["allocated"]) for [source] in sources[:150]] == ["firstBlock", "secondBlock"] * 75
        assert [(source["kind"], indices(source)) for source in sources[150]] == [("heap", [0, 1, 2]), ("stack", [7])]
        assert result.elements("mixed") == {"uninitialized": [7]}

    def test_heap_garbage_that_passes_through_a_stack_frame_is_not_blamed_on_it(self, native):
        result = native("misnamed")
        assert (result.status, combined(result, "out")) == (0, {"no-effect-seen": [0, 1], "clean": [2, 3]}), result
        assert "throughWord" not in result.stdout

    def test_a_sample_blames_no_element_of_another_source(self, native):
        result = native("large")
        assert result.capture("many")["memcheck"]["sampled"]
        assert undefined(result, "many") == list(range(10000))
        assert result.elements("many") == {"uninitialized": list(range(5000, 10000))}

    def test_garbage_past_the_capture_limit_is_not_called_defined(self, native):
        result = native("folded")
        assert (result.status, result.json["memcheck"]["state"]) == (2, "partial"), result
        assert result.capture("probes (the rest)")["memcheck"] is None

    def test_a_freed_capture_names_the_free_and_no_error_of_ours(self, native):
        result = native("freed")
        [source] = result.capture("stale")["memcheck"]["sources"]
        assert (source["kind"], indices(source), user_function(source["freed"])) == (
            "freed-block", [0, 1, 2, 3], "main")
        assert result.json["memcheck"]["errors"] == []

    def test_an_invalid_read_without_effect_is_said_first(self, native):
        result = native("overread")
        assert (result.status, result.verdict) == (0, "stable"), result
        assert "Invalid read of size 4" in result.stdout.splitlines()[0]

    def test_a_cut_off_report_is_not_clean(self, native):
        result = native("exec")
        assert (result.status, result.json["memcheck"]["state"]) == (2, "partial"), result
        assert "cut off" in result.reason

    def test_an_instruction_that_valgrind_lacks_is_not_clean(self, native):
        if "avx512f" not in cpu_flags():
            pytest.skip("this CPU has no AVX-512")
        result = native("avx512")
        assert result.status == 2 and "SIGILL" in result.reason, result
        assert (undefined(result, "before"), result.capture("after")["memcheck"]) == ([], None)


class TestWithoutAWorkingValgrind:
    def test_a_clean_case_does_not_pass_and_the_message_says_how_to_get_it(self, sleuth, native):
        sleuth.environment["PATH"] = str(sleuth.folder)
        result = native("twin")
        assert (result.status, result.verdict, result.json["memcheck"]["state"]) == (2, "inconclusive", "not-run")
        assert "apt install valgrind" in result.stdout.splitlines()[0]
        assert result.capture("out")["memcheck"] is None

    def test_findings_are_still_made(self, sleuth, native):
        sleuth.environment["PATH"] = str(sleuth.folder)
        result = native("freed")
        assert (result.status, result.elements("stale")) == (1, {"use-after-free": [0, 1, 2, 3]})
        assert result.stdout.splitlines()[1].startswith("Memcheck did not run")
        assert native("freed", "--fail-on", "none").status == 2

    def test_nothing_else_needs_it(self, sleuth, program):
        sleuth.environment["PATH"] = str(sleuth.folder)
        result = sleuth.run(program, "--", "twin")
        assert result.status == 0 and "memcheck" not in {*result.json, *result.capture("out")}

    def test_one_that_fails_is_quoted_harmlessly(self, sleuth, native):
        replace_valgrind(sleuth, r"printf 'no \033[2J tool\n' >&2; exit 1")
        result = native("twin")
        assert result.status == 2 and "does not work (no " in result.reason
        assert "\033" not in result.stdout

    def test_an_interrupt_keeps_the_findings_and_leaves_nothing_behind(self, sleuth, native):
        # Its parent is the keeper, and the keeper's is the tensorsleuth that this test started.
        replace_valgrind(sleuth, """
            case "$*" in *--version) echo valgrind-3.19.0; exit;; esac
            read -r _ _ _ inspector _ < /proc/$PPID/stat
            kill -INT "$inspector"
            exec sleep 600
        """)
        result = native("freed")
        assert (result.status, result.json["memcheck"]["reason"]) == (1, "Memcheck did not run: it was stopped.")

    def test_one_that_only_runs_the_program_is_noticed(self, sleuth, native):
        replace_valgrind(sleuth, """
            case "$*" in *--version) echo valgrind-3.19.0; exit;; esac
            while [ "${1#--}" != "$1" ]; do shift; done
            exec "$@"
        """)
        result = native("twin")
        assert result.status == 2 and "left no report" in result.reason, result


class TestSeveralScenarios:
    def test_the_worst_verdict_and_status_win(self, sleuth):
        sleuth.write("good.py", "print(1)")
        sleuth.write("bad.py", "raise KeyError")
        result = sleuth.run("bad.py", "good.py")
        assert (result.status, result.verdict) == (2, "inconclusive")
        assert [case["verdict"] for case in result.json["cases"]] == ["inconclusive", "stable"]
        assert "`bad.py`" in result.reason and result.reason in result.stdout.splitlines()[-1]

    def test_a_stray_word_is_refused_before_anything_runs(self, sleuth):
        sleuth.write("good.py", "print(1)")
        result = sleuth.run("good.py", "17")
        assert (result.status, result.stdout) == (2, "") and "go after --" in result.stderr

    def test_the_report_replaces_none_of_them(self, sleuth):
        sleuth.write("one.py", "print(1)")
        second = sleuth.write("two.py", "print(2)")
        assert sleuth.command("run", "one.py", "two.py", "--json", "two.py").status == 2
        assert second.read_text() == "print(2)"


@needs_valgrind
@pytest.mark.slow
def test_torch_is_imported_once_and_makes_no_noise(any_sleuth):
    any_sleuth.needs_torch()
    starts = count_valgrind_starts(any_sleuth)
    any_sleuth.write("garbage.py", """
        import torch
        out = torch.empty(2, 3)
        out[:, :2] = 1
        values = torch.empty(2)
        values[0] = 1
        sparse = torch.sparse_coo_tensor([[2, 0], [1, 1]], values, (3, 3))
    """)
    any_sleuth.write("clean.py", """
        import numpy
        import torch
        torch.manual_seed(0)
        net = torch.nn.Linear(4, 2)
        net(torch.ones(3, 4)).sum().backward()
        print(net.weight.grad)
    """)
    result = any_sleuth.run("garbage.py", "clean.py", "empty-matmul-float32", "--memcheck", "--no-origin")
    garbage, clean, built_in = cases_of(result).values()
    assert built_in.json["memcheck"]["state"] == "complete", result  # Another variant would have other dtypes.
    assert starts() == 1
    assert (undefined(garbage, "out"), undefined(garbage, "sparse")) == ([2, 5], [1]), result
    assert (clean.verdict, clean.json["memcheck"]["state"], clean.json["memcheck"]["errors"]) == (
        "stable", "complete", []), result


@needs_valgrind
@pytest.mark.slow
def test_the_real_gemm_is_undefined_in_its_last_column_to_no_effect(sleuth):
    if not os.path.exists("/usr/include/dnnl.h") or "avx2" not in cpu_flags():
        pytest.skip("needs oneDNN and AVX2")
    result = sleuth.run("gemm-scratch", "gemm-scratch-float32", "--memcheck")
    bug, twin = cases_of(result).values()
    assert (result.status, bug.verdict, twin.verdict) == (0, "stable", "stable"), result
    assert "(the last column) are undefined for memcheck, with no effect seen" in result.reason
    assert "allocated in libdnnl" in result.stdout
    assert "memcheck" not in twin.reason.lower()
