"""Each built-in scenario shows what its title says, and its twin does not."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import ROOT, Result, Sleuth, torch_version
from test_native_probe import needs_libtorch

INDEX = {entry["name"]: entry for entry in json.loads((ROOT / "resources/scenarios/index.json").read_text())}
MARKS = dict(re.findall(r"(?m)^\| `([a-z-]+)` \| (.) \|", (ROOT / "docs/reference/verdicts.md").read_text()))
FORMS = ["matmul", "rmatmul", "multi_dot"]
ALL_UNWRITTEN = {"uninitialized": list(range(25))}
LAST_COLUMN = list(range(4, 30, 5))


@pytest.fixture(autouse=True)
def shared_cache(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


def needs_onednn() -> None:
    if not os.path.exists("/usr/include/dnnl.h"):
        pytest.skip("oneDNN's headers are not installed")


def assert_shown_or_explained(result: Result, forms: list = FORMS) -> None:
    explained = "The bug cannot show here" in result.notes
    assert [result.elements(form) for form in forms] == [{} if explained else ALL_UNWRITTEN] * len(forms), result


def test_the_index_is_whole() -> None:
    for entry in INDEX.values():
        source = (ROOT / "resources/scenarios" / entry["file"]).read_text()
        labels = [entry["name"].startswith("recreated-"), entry["title"].startswith("Re-creation:"),
                  source.startswith("// Re-creation:")]
        assert len(set(labels)) == 1, entry
        assert all(f'"{argument}"' in source for argument in entry.get("arguments", [])), entry
        assert INDEX[entry.get("twin", entry["name"])]["file"] == entry["file"], entry
        if "cause" in entry:
            rows = entry["picture"].split()
            assert len(set(map(len, rows))) == 1 and MARKS[entry["cause"]] in entry["picture"], entry


def test_each_cause_of_a_run_has_a_scenario_with_a_twin() -> None:
    assert {entry["cause"] for entry in INDEX.values() if "twin" in entry} == set(MARKS) - {"differs"}


@pytest.mark.parametrize("name, capture, is_exact", [
    ("bright-pixels", "blend", True), ("forgotten-generator", "readings", True), ("seed-from-clock", "weights", True),
    ("unsorted-shards", "days", True), ("seed-from-process", "noise", True), ("rows-left-over", "table", False),
    ("columns-from-set", "one_hot", False), ("set-of-layers", "weights", False), ("first-come-rows", "table", False)])
def test_a_mistake_shows_its_cause_and_its_twin_does_not(sleuth: Sleuth, name: str, capture: str,
                                                         is_exact: bool) -> None:
    entry, result = INDEX[name], sleuth.run(name, "--no-origin")
    rows = entry["picture"].split()
    assert list(result.elements(capture)) == [entry["cause"]], result
    assert result.capture(capture)["shape"] == [len(rows), len(rows[0])]
    if is_exact:
        marked = [index for index, mark in enumerate("".join(rows)) if mark != "."]
        assert result.elements(capture)[entry["cause"]] == marked
    assert sleuth.run(entry["twin"]).verdict == "stable"


def test_garbage_spreads_from_one_parameter_to_all(sleuth: Sleuth) -> None:
    sleuth.needs_torch((1, 13))
    result = sleuth.run("garbage-spreads")
    assert result.elements("model.positions.table") == {"uninitialized": list(range(64, 96))}, result
    assert result.elements("model.head.bias") == {"uninitialized": [0, 1]}, result
    assert "torch.empty(LONGEST, WIDTH)" in result.capture("loss")["findings"][0]["culprit"]["source"]
    assert sleuth.run("garbage-spreads-fixed").status == 0


def test_the_cooling_softmax_divides_by_zero(sleuth: Sleuth) -> None:
    sleuth.needs_torch((1, 13))
    assert "a division by 0 at cooling_softmax.py:16" in sleuth.run("cooling-softmax").json["reason"]
    assert "NaN" not in sleuth.run("cooling-softmax-fixed").json["reason"]


@pytest.mark.skipif("avx2" not in Path("/proc/cpuinfo").read_text(), reason="the CPU has no wide registers")
def test_wide_registers_round_differently(sleuth: Sleuth) -> None:
    assert list(sleuth.run("wide-registers", "--cpu-features", "--no-origin").elements("decay")) == ["cpu-features"]
    assert sleuth.run("wide-registers-fixed", "--cpu-features").verdict == "stable"


@pytest.mark.parametrize("name, capture, elements", [
    ("median-expanded", "medians", {"out-of-bounds": [0, 1, 2]}),
    ("margin-loss-no-rows", "loss", {"uninitialized": [0]}),
    ("gelu-out-view", "table", {"uninitialized": [2, 3, 6, 7, 10, 11]}),
    ("ihfft2-out", "spectra", {"uninitialized": list(range(6))})])
def test_a_bug_that_a_hunt_found_and_its_twin(any_sleuth: Sleuth, name: str, capture: str, elements: dict) -> None:
    any_sleuth.needs_torch(least=(1, 13), below=(2, 15))
    assert any_sleuth.run(name, "--no-origin").elements(capture) == elements
    assert any_sleuth.run(f"{name}-fixed").verdict == "stable"


def test_each_element_of_the_demonstration_is_unwritten_or_wrong(sleuth: Sleuth) -> None:
    sleuth.needs_torch((1, 13), below=(2, 0))
    result = sleuth.run("as-strided-scatter-grad")
    patch = [8 * row + column for row in range(1, 4) for column in range(2, 6)]
    assert result.elements("grad") == {"wrong": patch, "uninitialized": sorted(set(range(48)) - set(patch))}
    culprit, = (each["culprit"] for each in result.capture("grad")["findings"] if each["cause"] == "uninitialized")
    assert (culprit["op"], culprit["fault_in"]) == ("AsStridedScatterBackward0", "library")


def test_empty_matmul(any_sleuth: Sleuth) -> None:
    any_sleuth.needs_torch(least=(1, 8))
    has_every_form = torch_version(any_sleuth.python) > (1, 8)
    assert_shown_or_explained(any_sleuth.run("empty-matmul"), FORMS if has_every_form else ["matmul"])


@pytest.mark.slow
def test_empty_matmul_in_float32(any_sleuth: Sleuth) -> None:
    any_sleuth.needs_torch(least=(1, 8))
    twin = any_sleuth.run("empty-matmul-float32")
    assert twin.verdict == "stable" and twin.capture("matmul")["dtype"] == "float32", twin


@pytest.mark.slow
def test_empty_matmul_in_cpp(sleuth: Sleuth) -> None:
    needs_libtorch()
    assert_shown_or_explained(sleuth.run("empty-matmul-cpp"))
    assert sleuth.run("empty-matmul-cpp-float32").verdict == "stable"


@pytest.mark.slow
def test_empty_matmul_on_another_libtorch(any_sleuth: Sleuth) -> None:
    any_sleuth.needs_torch(least=(1, 11), below=(1, 12))
    torch = Path(subprocess.check_output([any_sleuth.python, "-c", "import torch; print(torch.__path__[0])"],
                                         text=True).strip())
    any_sleuth.environment.update(CXXFLAGS=f"-I{torch}/include", LDFLAGS=f"-L{torch}/lib")
    result = any_sleuth.run("empty-matmul-cpp")
    assert str(torch.resolve()) in result.json["environment"]["libraries"]["libtorch"], result
    assert_shown_or_explained(result)


@pytest.mark.parametrize("name, capture, elements", [
    pytest.param("recreated-blocked-kernel", "no_terms", ALL_UNWRITTEN, marks=pytest.mark.slow),
    pytest.param("from-blob", "doubled", {"use-after-free": list(range(12))}, marks=pytest.mark.slow),
    ("divide-where", "shares", {"uninitialized": [4, 5, 6, 7]}),
    ("recreated-negative-index", "picked", {"out-of-bounds": [0]}),
    ("recreated-gemm-scratch", "c", {"uninitialized": LAST_COLUMN})])
def test_a_bug_and_its_twin(sleuth: Sleuth, name: str, capture: str, elements: dict) -> None:
    if name in ("recreated-blocked-kernel", "from-blob"):
        needs_libtorch()
    result = sleuth.run(name)
    assert {name: result.elements(name) for name in result.names if result.elements(name)} == {capture: elements}
    assert sleuth.run(f"{name}-fixed").verdict == "stable"


@pytest.mark.parametrize("name, wrong", [("recreated-gemm-scratch-memset", 6), ("recreated-gemm-scratch-fixed", 0)])
def test_a_memset_makes_the_gemm_repeatable_and_not_right(sleuth: Sleuth, name: str, wrong: int) -> None:
    result = sleuth.run(name)
    assert result.verdict == "stable" and f": {wrong} of 30 elements are wrong" in result.notes, result


@pytest.mark.parametrize("name", ["gemm-scratch", "gemm-scratch-float32"])
def test_no_fill_changes_onednns_gemm(sleuth: Sleuth, name: str) -> None:
    needs_onednn()
    result = sleuth.run(name)
    assert result.verdict == "stable" and ": 0 of 30 elements are wrong" in result.notes, result
    assert "oneDNN" in result.json["environment"]["libraries"]


def test_the_negative_index_reads_44_bytes_before_the_table(sleuth: Sleuth) -> None:
    finding, = sleuth.run("recreated-negative-index").capture("picked")["findings"]
    assert (finding["origin"]["bytes"], finding["origin"]["offset"]) == (400, -44)
    assert "= table[" in finding["culprit"]["source"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not installed")
@pytest.mark.parametrize("name, verdict, undefined", [
    ("gemm-scratch", "stable", LAST_COLUMN), ("gemm-scratch-float32", "stable", []),
    ("recreated-gemm-scratch", "diverges", LAST_COLUMN), ("recreated-gemm-scratch-memset", "stable", []),
    ("recreated-gemm-scratch-fixed", "stable", [])])
def test_what_memcheck_sees_in_each_gemm(sleuth: Sleuth, name: str, verdict: str, undefined: list) -> None:
    if name.startswith("gemm"):
        needs_onednn()
    result = sleuth.run(name, "--memcheck")
    if "The bug cannot show here" in result.notes:
        pytest.skip(result.notes)
    ranges = result.capture("c")["memcheck"]["elements"]
    assert (result.verdict, [index for start, stop in ranges for index in range(start, stop)]) == (verdict, undefined)
