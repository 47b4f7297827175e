"""`tensorsleuth compare` on files that NumPy wrote."""
import io
import shutil
import zipfile

import pytest

from saved import compare, differing, flagged, safetensors

np = pytest.importorskip("numpy")


def test_bits_are_compared_and_the_report_names_the_files(sleuth):
    first = np.array([[0.0, np.nan, 1], [2, 3, 4]], "float32")
    second, third = first.copy(), first.copy()
    second[0, 0], third[1, 1] = -0.0, 3.5
    for name, array in (("a", first), ("b", second), ("c", third)):
        np.save(sleuth.folder / name, array)
    result = compare(sleuth, "a.npy", "b.npy", "c.npy")
    assert (result.status, differing(result)) == (1, {"array": [0, 4]}), result
    assert "[0, 0] is 0 (a.npy) or -0 (b.npy)" in result.stdout
    assert [run["label"] for run in result.json["runs"]] == ["a.npy", "b.npy", "c.npy"]


def test_order_byte_order_and_packing_make_no_difference(sleuth):
    random = np.random.default_rng(1)
    plain, other = {}, {}
    for code in "? i1 u2 i4 i8 f2 f4 f8 c8 c16 U3 S5 M8[ns]".split():
        for shape in ((), (0,), (3, 0, 2), (7,), (2, 1, 3, 4), (150, 130)):
            size = int(np.prod(shape))
            name = f"{code} {shape}"
            plain[name] = random.integers(0, 100, size).astype(code).reshape(shape)
            other[name] = plain[name].astype(plain[name].dtype.newbyteorder(">"), order="F")
    np.savez(sleuth.folder / "plain", **plain)
    np.savez_compressed(sleuth.folder / "other", **other)
    result = compare(sleuth, "plain.npz", "other.npz")
    assert (result.status, result.names) == (0, list(plain)), result
    assert all(result.capture(name)["dtype"] == array.dtype.name for name, array in plain.items())

    other["f4 (150, 130)"][149, 2] += 1
    np.savez(sleuth.folder / "other", **other)
    assert differing(compare(sleuth, "plain.npz", "other.npz")) == {"f4 (150, 130)": [149 * 130 + 2]}


def test_zip64_and_later_npy_versions_are_read(sleuth, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    array = np.arange(6.0)
    with zipfile.ZipFile(sleuth.folder / "wide.npz", "w") as archive:
        for version in (1, 2, 3):
            with archive.open(f"v{version}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, (version, 0))
    assert b"PK\6\6" in (sleuth.folder / "wide.npz").read_bytes()
    np.savez(sleuth.folder / "plain", v1=array, v2=array, v3=array + (array == 5))
    assert differing(compare(sleuth, "plain.npz", "wide.npz")) == {"v3": [5]}


def test_shapes_dtypes_and_missing_names_are_reported_as_such(sleuth):
    np.savez(sleuth.folder / "a", same=np.ones(2), shape=np.ones(6), kind=np.ones(2, "f4"), old=np.ones(1))
    np.savez(sleuth.folder / "b", same=np.ones(2), shape=np.ones((2, 3)), kind=np.ones(2), new=np.ones(1))
    result = compare(sleuth, "a.npz", "b.npz")
    assert (result.status, differing(result)) == (1, {})
    assert (flagged(result, "reshaped"), flagged(result, "missing")) == (["shape", "kind"], ["old", "new"])
    assert "`shape` is float64 6 in a.npz, and float64 2x3 in b.npz; 4 of 5 tensors differ" in result.reason
    assert flagged(compare(sleuth, "a.npz", "b.npz", "--atol", "0"), "reshaped") == ["shape"]


def test_tolerances(sleuth):
    np.save(sleuth.folder / "a", [100.0, 0.0, np.nan, 1.0])
    np.save(sleuth.folder / "b", [100.5, 1e-4, np.nan, 1.0])
    assert differing(compare(sleuth, "a.npy", "b.npy", "--rtol", "0.01")) == {"array": [1]}
    assert differing(compare(sleuth, "a.npy", "b.npy", "--atol", "0.001")) == {"array": [0]}
    result = compare(sleuth, "a.npy", "b.npy", "--rtol", "0.01", "--atol", "0.001")
    assert result.status == 0 and "within rtol 0.01 and atol 0.001" in result.reason
    assert compare(sleuth, "a.npy", "b.npy", "--rtol", "nan").status == 2


def test_lone_arrays_pair_whatever_their_names_and_suffixes(sleuth):
    np.savez(sleuth.folder / "a", logits=np.arange(3, dtype="f4"))
    (sleuth.folder / "b.bin").write_bytes(safetensors({"out": ("F32", np.array([0, 1, 5], "f4"))}))
    np.save(sleuth.folder / "c", np.arange(3, dtype="f4"))
    shutil.move(sleuth.folder / "c.npy", sleuth.folder / "c.pt")
    result = compare(sleuth, "a.npz", "b.bin", "c.pt")
    assert (result.names, differing(result)) == (["logits"], {"logits": [2]})
    assert "`out` is the only array in its file" in result.notes


def test_arrays_saved_one_after_the_other_pair_by_position(sleuth):
    for name, last in (("a.npy", 1), ("b.npy", 2)):
        with open(sleuth.folder / name, "wb") as file:
            np.save(file, np.ones(3))
            np.save(file, [0, last])
    assert differing(compare(sleuth, "a.npy", "b.npy")) == {"array 2": [1]}


def test_safetensors_keep_bfloat16(sleuth):
    for name, bits in (("a", 0x3F80), ("b", 0x4000)):
        (sleuth.folder / name).write_bytes(safetensors(
            {"w": ("BF16", np.array([[0, bits]], "u2")), "none": ("I64", np.zeros((0, 3), "i8"))}))
    result = compare(sleuth, "a", "b")
    assert (result.capture("w")["dtype"], differing(result)) == ("bfloat16", {"w": [1]})
    assert "[0, 1] is 1 (a) or 2 (b)" in result.stdout


def test_metadata_of_safetensors_is_compared_where_both_have_it(sleuth):
    contents = safetensors({"w": ("F64", np.ones(2))})
    (sleuth.folder / "a").write_bytes(contents)
    (sleuth.folder / "b").write_bytes(contents.replace(b'"pt"', b'"tf"'))
    np.savez(sleuth.folder / "c", w=np.ones(2))
    assert differing(compare(sleuth, "a", "b")) == {"__metadata__.format": [0]}
    result = compare(sleuth, "a", "c.npz")
    assert result.status == 0 and "`__metadata__.format`" in result.notes, result


def test_padding_is_no_difference(sleuth):
    inner = np.dtype([("flag", "u1"), ("value", "f8")], align=True)
    record = np.dtype([("id", "u2"), ("pairs", inner, (2,)), ("last", "u1")], align=True)
    for name, garbage, last in (("a", 0, 1), ("b", 0xAB, 1), ("c", 0xCD, 2)):
        records = np.full(3 * record.itemsize, garbage, "u1").view(record)
        records["id"], records["pairs"]["flag"], records["pairs"]["value"], records["last"] = 7, 1, 0.5, [0, 0, last]
        wide = np.array([0, 1.5, last], "g")
        if np.finfo("g").nmant == 63:
            wide.view("u1").reshape(3, -1)[:, 10:] = garbage
        np.savez(sleuth.folder / name, records=records, wide=wide)
    assert (sleuth.folder / "b.npz").read_bytes().count(b"\xAB") >= 3 * 27
    assert compare(sleuth, "a.npz", "b.npz").status == 0
    assert differing(compare(sleuth, "a.npz", "c.npz")) == {"records": [2], "wide": [2]}


def test_folders_pair_by_path(sleuth):
    for name, last in (("old", 1), ("new", 2)):
        sleuth.write(f"{name}/config.json", f"[{last}, 2]")
        sleuth.write(f"{name}/step 1/loss.txt", f"tensor([0.5000, {last}.2500])")
        np.save(sleuth.folder / name / "x", np.ones(2))
        np.savez(sleuth.folder / name / "step 1/state", w=[last, 0], b=[0])
    result = compare(sleuth, "old", "new/")
    assert sorted(result.names) == ["step 1/loss", "step 1/state/b", "step 1/state/w", "x"]
    assert differing(result) == {"step 1/loss": [1], "step 1/state/w": [0]}
    assert "`config.json` is no tensor file" in result.notes


def test_what_cannot_be_read_is_never_called_equal(sleuth):
    for name in "ab":
        np.savez(sleuth.folder / name, fine=np.ones(2), ragged=np.array([{}, name]))
    result = compare(sleuth, "a.npz", "b.npz")
    assert (result.status, result.verdict, result.names) == (2, "inconclusive", ["fine"])
    assert "`ragged` in a.npz was not compared: it is an object array" in result.reason


def test_an_input_is_not_written_over(sleuth):
    np.save(sleuth.folder / "a", np.ones(2))
    np.save(sleuth.folder / "b", np.ones(2))
    result = sleuth.command("compare", "a.npy", "b.npy", "--save", "./b.npy")
    assert result.status == 2 and "one of the files to compare" in result.stderr
    assert np.load(sleuth.folder / "b.npy").tolist() == [1, 1]


def written(save, *arguments, **keywords):
    buffer = io.BytesIO()
    save(buffer, *arguments, **keywords)
    return buffer.getvalue()


def claiming(shape):
    fields = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return written(np.lib.format.write_array_header_1_0, fields) + bytes(64)


def zipped(contents, size=None, copies=1):
    """A deflated member whose entry in the table of contents may lie about its size, or be repeated."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", contents)
        archive.filelist[0].file_size = size or len(contents)
        archive.filelist *= copies
    return buffer.getvalue()


ONES = np.ones(100)
BAD_FILES = {
    "empty.npy": (b"", "it is empty"),
    "cut.npy": (written(np.save, ONES)[:-1], "cut off: float64 100 needs 800 bytes, and 799 are left"),
    "long.npy": (written(np.save, ONES) + b"xy", "2 bytes more than its header claims"),
    "claims.npy": (claiming((10 ** 15,)), "needs 8000000000000000 bytes, and 64 are left"),
    "overflows.npy": (claiming((2 ** 62, 4)), "impossibly large"),
    "newer.npy": (written(np.save, ONES).replace(b"NUMPY\1", b"NUMPY\4"), "version 4"),
    "header.npy": (written(np.save, ONES).replace(b"(100,)", b"(-10,)"), "header is damaged"),
    "objects.npy": (written(np.save, np.array([{}])), "object array"),
    "records.npy": (written(np.save, np.zeros(1, [("a", "i4"), ("b", "O")])), "object array"),
    "magic.npy": (b"[1. 2.]", "does not begin as a .npy file"),
    "cut.npz": (written(np.savez, x=ONES)[:-30], "cut off or damaged"),
    "flipped.npz": (written(np.savez, x=ONES).replace(b"\xf0?", b"\xf1?", 1), "checksum is wrong"),
    "vast.npz": (zipped(b"x", size=1 << 50), "more than the limit of 8 GiB"),
    "grows.npz": (zipped(bytes(1 << 24), size=100), "more than the 100 bytes that it claims"),
    "padded.npz": (zipped(claiming((8,)) + bytes(1 << 24)), "header claims 192 bytes"),
    "twice.npz": (zipped(claiming((8,)), copies=2), "two members named `x.npy`"),
    "cut.safetensors": (safetensors({"x": ("F64", ONES)})[:-8], "cut off: `x` needs 800 bytes"),
    "claims.safetensors": (safetensors({"x": ("F32", ONES)}), "claims to be float32 100, and has 800 bytes"),
    "header.safetensors": (b"\xff\xff\xff\xff\1\0\0\0{}", "cut off: the header needs"),
    "plain.pkl": (b"\x80\x04K\x01.", "plain pickle"),
    "pointer.pt": (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    "weights.h5": (b"\x89HDF\r\n\x1a\n", "it is HDF5, which is not read; read it with `h5py`"),
    "frame": (b"PAR1\x15\4[1, 2]", "pandas.read_parquet"),
    "model.onnx": (b"\x08\x07\x12\0[1, 2]", "it is ONNX"),
    "data.mat": (b"MATLAB 5.0 MAT-file", "scipy.io.loadmat"),
    "model.gguf": (b"GGUF\2\0\0\0", "it is GGUF"),
    "book.xlsx": (written(np.savez), "save the sheet as CSV"),
    "short.csv": (b"a,b\n1,2\n3\n5,6\n", "line 3: it has 1 cell, and most rows have 2"),
    "quote.csv": (b'a,b\n1,"2\n3,4\n', "line 2: a quote is never closed"),
    "prose.txt": (b"Nothing to see.\n", "holds no tensor"),
    "cut.txt": (b"\ntensor([1., 2.,", "line 2"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_the_cause(sleuth, name):
    contents, cause = BAD_FILES[name]
    (sleuth.folder / name).write_bytes(contents)
    np.save(sleuth.folder / "good", ONES)
    (sleuth.folder / "old.sleuth").write_text("kept")
    result = compare(sleuth, "good.npy", name, "--save", "old.sleuth")
    assert (result.status, result.stdout) == (2, ""), result
    assert result.stderr.startswith(f"tensorsleuth: {name}: ") and cause in result.stderr
    assert (sleuth.folder / "old.sleuth").read_text() == "kept"


def test_too_few_and_absent_files(sleuth):
    assert "two or more" in compare(sleuth, "a.npy").stderr
    assert "a.npy: cannot open it: No such file" in compare(sleuth, "a.npy", "b.npy").stderr


def test_files_that_cannot_be_read_pass_only_if_their_bytes_are_equal(sleuth):
    for name, value in (("a", 1), ("b", 1), ("c", 2)):
        sleuth.write(f"{name}/out.yaml", f"{value}.0")
        np.save(sleuth.folder / name / "w", np.ones(2))
    assert compare(sleuth, "a", "b").status == 0
    result = compare(sleuth, "a", "b", "c")
    assert result.status == 2 and "`out.yaml` was not compared" in result.reason, result
    sleuth.write("b/more.bin", "1")
    assert compare(sleuth, "a", "b").status == 2


def test_a_comparison_is_written_in_each_format(sleuth):
    np.save(sleuth.folder / "a", [1.0, 2.0])
    np.save(sleuth.folder / "b", [1.0, 3.0])
    names = [f"out.{suffix}" for suffix in ("html", "md", "json", "xml", "csv")]
    assert compare(sleuth, "a.npy", "b.npy", *(f"-o{name}" for name in names)).status == 1
    assert all("differ" in (sleuth.folder / name).read_text() for name in names)
