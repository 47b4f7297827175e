"""`tensorsleuth compare` on files that torch wrote."""
import os
import pickle
import subprocess
import zipfile

import pytest

from saved import compare, differing, flagged

# Each tensor is saved as it is, in both forms, and as NumPy or a fresh copy sees it.
WRITE = """
import warnings, numpy, torch
warnings.simplefilter("ignore")
torch.manual_seed(0)
base = torch.randn(40, 50)
wave = torch.randn(3, dtype=torch.complex64)
class Tagged(torch.Tensor):
    pass
dense = {str(dtype): (base * 9).abs().to(dtype) for dtype in (
    torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.float64,
    torch.complex128)}
dense.update(plain=base, transposed=base.t(), sliced=base[3::2, 5:9], expanded=base[1].expand(3, 50), scalar=base[2, 3],
             empty=base[40:], parameter=torch.nn.Parameter(base[0]), subclass=base[4].as_subclass(Tagged))
if int(torch.__version__[0]) >= 2:
    dense.update(conjugated=wave.conj(), negated=wave.clone().conj().imag)
if hasattr(torch, "uint16"):
    dense["uint16"] = torch.tensor([1, 65535]).to(torch.uint16)
numpy.savez("dense.npz", **{name: numpy.array(tensor.tolist(), str(tensor.dtype)[6:]).reshape(tensor.shape)
                            for name, tensor in dense.items()})
torch.save(dense, "dense.pt")
torch.save(dense, "protocol4.pt", pickle_protocol=4)
torch.save(dense, "legacy.pt", _use_new_zipfile_serialization=False)

for name, last in (("first", 1.0), ("second", 2.0)):
    matrix = torch.tensor([[0, 3.0, 0], [0, 0, last]])
    other = {"epoch": 3, "brain": matrix.bfloat16(), "coo": matrix.to_sparse(), "lists": [{7: (matrix,)}],
             "quantized": torch.quantize_per_tensor(matrix, 0.5, 2, torch.quint8),
             "channels": torch.quantize_per_channel(matrix, torch.tensor([0.5, 1]), torch.tensor([0, 0]), 0,
                                                    torch.qint8)}
    if hasattr(torch, "sparse_bsr"):
        other["csr"] = matrix.to_sparse_csr()
    torch.save(other, name + ".pt")

model = torch.nn.Sequential(torch.nn.Linear(2, 3), torch.nn.BatchNorm1d(3))
torch.save(model.state_dict(), "state.pt")
torch.save(model, "model.pt")
torch.jit.script(model).save("scripted.pt")
torch.save(base, "lone.pt")
numpy.save("single.npy", base.numpy())
torch.save({"w": base, "array": numpy.array([{}])}, "mixed.pt")
"""


def test_files_of_real_torch(any_sleuth):
    sleuth = any_sleuth
    sleuth.needs_torch()
    subprocess.run([sleuth.python, "-c", WRITE], cwd=sleuth.folder, check=True)

    result = compare(sleuth, "dense.npz", "dense.pt", "protocol4.pt", "legacy.pt")
    assert result.status == 0 and len(result.names) >= 17, result
    assert compare(sleuth, "lone.pt", "single.npy").status == 0

    result = compare(sleuth, "first.pt", "second.pt")
    assert {"brain", "coo", "lists.0.7.0", "quantized", "channels"} <= set(result.names), result
    assert differing(result) == {name: [5] for name in result.names if name != "epoch"}
    assert result.capture("coo")["layout"] == "sparse_coo"

    result = compare(sleuth, "state.pt", "model.pt", "scripted.pt")
    assert result.status == 0 and "1.running_mean" in result.names, result

    result = compare(sleuth, "mixed.pt", "mixed.pt")
    assert result.status == 2 and "`array` in mixed.pt was not compared" in result.reason

    for name in ("dense.pt", "legacy.pt"):
        whole = (sleuth.folder / name).read_bytes()
        for size in (200, len(whole) - 1):
            (sleuth.folder / "cut.pt").write_bytes(whole[:size])
            assert "cut.pt: " in (message := compare(sleuth, name, "cut.pt").stderr) and "cut off" in message


# Two checkpoints in which everything differs in its last element, and one in which only the order does.
WRITE_CHECKPOINTS = """
import argparse, warnings, numpy, torch
warnings.simplefilter("ignore")
class Scaled(torch.nn.Linear):
    def forward(self, x):
        return super().forward(x) * self.factor

for name, step, protocol in (("a", 0, 2), ("again", 0, 4), ("b", 1, 2)):
    torch.manual_seed(0)
    saved = {"loss": 0.25 + step, "epoch": 2 ** 40 + step, "best": bool(step), "name": ["sgd", "adamw"][step],
             "history": [3, 2.5, 1.0 + step], "options": argparse.Namespace(rate=0.1 + step), "by": {(1, "x"): step},
             "mean": numpy.float32(200 + step), "grid": numpy.array([[0, 1.1], [2, step]], order="F"),
             "seen": {0, 8 + step} if protocol == 2 else {8, 0}, "kind": [torch.float32, torch.int8][step],
             "axis": torch.quantize_per_channel(torch.zeros(1, 1), torch.ones(1), torch.zeros(1).long(), step,
                                                torch.qint8),
             "model": torch.nn.Sequential(torch.nn.Dropout(0.1 * step), [torch.nn.Tanh, torch.nn.Sigmoid][step]()),
             "nibbles": torch.quantize_per_tensor(torch.tensor([[1.0, 2, 3], [4, 5, step]]), 1, 0, torch.quint4x2)}
    if int(torch.__version__[0]) >= 2:
        saved["tagged"] = torch.ones(2)
        saved["tagged"].scale = step
    for kind in ("bits8", "bits16", "bcomplex32"):
        if hasattr(torch, kind):
            saved[kind] = torch.tensor([0, 0, 0, step], dtype=torch.uint8).view(getattr(torch, kind))[-1:]
    torch.save(saved, name + ".pt", pickle_protocol=protocol)

    if hasattr(torch, "export"):
        model = Scaled(3, 2)
        model.register_buffer("factor", torch.tensor([1.0, step]).bfloat16())
        torch.export.save(torch.export.export(model, (torch.ones(3),)), name + ".pt2")
        torch.save(model.state_dict(), name + "-state.pt")
"""


def test_all_that_a_checkpoint_holds_is_compared(any_sleuth):
    sleuth = any_sleuth
    sleuth.needs_torch()
    subprocess.run([sleuth.python, "-c", WRITE_CHECKPOINTS], cwd=sleuth.folder, check=True)
    assert (result := compare(sleuth, "a.pt", "again.pt")).status == 0, result

    result = compare(sleuth, "a.pt", "b.pt")
    scalars = ["loss", "epoch", "best", "name", "options.rate", "by.(1, x)", "mean", "seen", "kind", "axis",
               "model.0.p", "model.1.__class__"]
    scalars += [name for name in ("bits8", "bits16", "bcomplex32") if name in result.names]
    scalars += ["tagged.scale"] * ("tagged" in result.names)
    assert differing(result) == {"history": [2], "grid": [3], "nibbles": [5], **dict.fromkeys(scalars, [0])}, result
    assert flagged(result, "missing") == []

    if (sleuth.folder / "a.pt2").exists():
        assert (result := compare(sleuth, "a.pt2", "a-state.pt")).status == 0 and "not its graph" in result.notes
        assert differing(compare(sleuth, "a.pt2", "b.pt2")) == {"factor": [1]}


def test_plain_values_that_one_file_lacks_and_those_past_the_limit(sleuth):
    many = {f"word {number}": number for number in range(100_005)}
    for name, saved in (("a", {"x": "sgd"}), ("b", {"x": "adamw", "y": []}),
                        ("c", many), ("d", {**many, "word 100004": 0})):
        with zipfile.ZipFile(sleuth.folder / name, "w") as archive:
            archive.writestr("saved/data.pkl", pickle.dumps(saved, 2))
    result = compare(sleuth, "a", "b")
    assert flagged(result, "missing") == ["y"] and "'sgd' (a) or 'adamw' (b)" in result.stdout, result
    assert "(all further values)" in sleuth.command("compare", "c", "d").stdout.splitlines()[0]


def archive_with(sleuth, pickled):
    with zipfile.ZipFile(sleuth.folder / "odd.pt", "w") as archive:
        archive.writestr("odd/data.pkl", pickled)
        archive.writestr("odd/data/0", bytes(8))
    return compare(sleuth, "odd.pt", "odd.pt")


def view(size, stride):
    """The pickle of a view of two floats."""
    size, stride = (pickle.dumps(number, 2)[2:-1] for number in (size, stride))
    return (b"\x80\2ctorch._utils\n_rebuild_tensor_v2\n((U\7storagectorch\nFloatStorage\nU\0010U\3cpuK\2tQK\0"
            + size + b"\x85" + stride + b"\x85\x89}tR.")


def test_pickled_code_is_not_run(sleuth):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(sleuth.folder / "made"),)

    assert "__class__" in archive_with(sleuth, pickle.dumps(MakesFolder(), 2)).names
    assert not (sleuth.folder / "made").exists()


@pytest.mark.parametrize("pickled, cause", [
    (view(3, 1), "float32 3 needs 12 bytes, and 8 are left"),
    (view(2, 1 << 62), "impossibly large"),
    (view(1 << 40, 0), "more than the limit of 8 GiB"),
    (view(2, -1), "malformed"),
    (b"\x80\2N" + b"\x85" * 100_000 + b".", "200 levels"),
    (b"\x80\2h\5.", "damaged"),
], ids=["too long", "stride", "expanded", "negative", "deep", "memo"])
def test_a_pickle_that_claims_too_much(sleuth, pickled, cause):
    assert archive_with(sleuth, view(2, 1)).status == 0
    result = archive_with(sleuth, pickled)
    assert result.status == 2 and result.stderr.startswith("tensorsleuth: odd.pt: ") and cause in result.stderr, result
