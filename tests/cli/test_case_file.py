"""The .sleuth file, as NumPy users and later releases meet it."""
import json
import re
import subprocess
import zipfile

import pytest

from conftest import ROOT
from saved import compare, safetensors

np = pytest.importorskip("numpy")
KEPT = ROOT / "tests/formats/kept/format-1.sleuth"


def reopened(sleuth, path):
    report = sleuth.folder / "reopened.json"
    result = sleuth.command("report", str(path), "-o", str(report), report=report)
    assert result.status == 0, result
    return result


def test_a_case_reopens_with_identical_findings_and_bits(sleuth):
    live = sleuth.script("""
        import numpy
        out = numpy.empty(4, "float32")
        out[:2] = 1.5, -0.0
        print("out:", out)
        """, "--save", "case.sleuth")
    assert live.elements("out") == {"uninitialized": [2, 3]}
    assert reopened(sleuth, "case.sleuth").json == live.json
    sleuth.command("report", "case.sleuth", "-o", "again.sleuth")
    first, again = (np.load(sleuth.folder / name) for name in ("case.sleuth", "again.sleuth"))
    assert first["sleuth-case.json"] == again["sleuth-case.json"]
    bits = {again[name].tobytes() for name in again.files if name.startswith("arrays/")}
    assert {np.array([1.5, -0.0], "f4").tobytes() + fill * 8 for fill in (b"\0", b"\xff")} <= bits


def test_the_kept_file_of_format_1_still_opens(sleuth):
    result = reopened(sleuth, KEPT)
    assert (result.verdict, len(result.json["runs"])) == ("diverges", 42)
    assert result.elements("out") == {"uninitialized": [3, 4, 5]} and result.elements("sums") == {"wrong": [1]}
    assert result.capture("out")["findings"][0]["culprit"]["line"] == 8
    assert result.capture("out")["memcheck"]["elements"] == [[3, 6]]
    shown = sleuth.command("report", str(KEPT)).stdout
    assert "[1, 0] is 0 (baseline) or nan" in shown and "[1] is 8 and should be 7" in shown


def test_the_manual_s_example_reads_bfloat16(sleuth):
    for name, bits in (("a", 0x3FC0), ("b", 0xC000)):
        (sleuth.folder / name).write_bytes(safetensors({"w": ("BF16", np.array([[0, bits]], "u2"))}))
    assert compare(sleuth, "a", "b", "--save", "case.sleuth").status == 1
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/reference/case-file.md").read_text(), re.S)[1]
    output = subprocess.check_output([sleuth.python, "-c", example], cwd=sleuth.folder, text=True)
    assert output.splitlines() == ["1 w [[0.0, 1.5]]", "1 __metadata__.format b'pt'",
                                   "2 w [[0.0, -2.0]]", "2 __metadata__.format b'pt'"]


def test_numpy_reads_every_array_and_scattered_elements(sleuth):
    scattered = np.random.default_rng(0).integers(0, 2, 5000).astype(bool)
    arrays = {"flags": scattered, "scalar": np.complex64(1j), "none": np.zeros((0, 2)), "words": np.array([b"abc"])}
    np.savez(sleuth.folder / "a", **arrays)
    np.savez(sleuth.folder / "b", **{**arrays, "flags": np.zeros(5000, bool)})
    live = compare(sleuth, "a.npz", "b.npz", "--save", "case.sleuth")
    assert reopened(sleuth, "case.sleuth").json == live.json

    archive = np.load(sleuth.folder / "case.sleuth")
    case = json.loads(archive["sleuth-case.json"])
    for report, array in zip(case["reports"], arrays.values()):
        stored = archive[case["captures"][report["capture"]]["value"]["values"]["member"]]
        assert (stored.shape, stored.tobytes()) == (array.shape, array.tobytes())
    bitmap = archive[case["reports"][0]["findings"][0]["elements"]["member"]]
    assert (np.unpackbits(bitmap, count=5000, bitorder="little") == scattered).all()


def test_a_bad_case_is_named_with_the_cause(sleuth):
    (sleuth.folder / "cut.sleuth").write_bytes(KEPT.read_bytes()[:-100])
    sleuth.write("text.sleuth", "hello")
    with zipfile.ZipFile(sleuth.folder / "newer.sleuth", "w") as archive:
        archive.writestr("sleuth-case.json", '{"format": 2}')
    with zipfile.ZipFile(sleuth.folder / "vast.sleuth", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sleuth-case.json", "{}")
        archive.filelist[0].file_size = 1 << 30
    for name, cause in (("cut", "cut off"), ("text", "no tensorsleuth case"), ("newer", "format 2"),
                        ("vast", "limit of 256 MiB")):
        result = sleuth.command("report", f"{name}.sleuth")
        assert result.status == 2 and f"{name}.sleuth: " in result.stderr and cause in result.stderr, result
    assert "saved case" in compare(sleuth, KEPT, KEPT).stderr
