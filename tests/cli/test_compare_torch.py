"""`tensorsleuth compare` on files that torch wrote."""
import os
import pickle
import subprocess
import zipfile

import pytest

from saved import compare, differing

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
torch.save({"w": base, "array": numpy.ones(2)}, "mixed.pt")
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
    assert differing(result) == {name: [5] for name in result.names}
    assert result.capture("coo")["layout"] == "sparse_coo" and "such as `epoch`" in result.notes

    result = compare(sleuth, "state.pt", "model.pt", "scripted.pt")
    assert result.status == 0 and "1.running_mean" in result.names, result

    result = compare(sleuth, "mixed.pt", "mixed.pt")
    assert result.status == 2 and "`array` in mixed.pt was not compared" in result.reason

    for name in ("dense.pt", "legacy.pt"):
        whole = (sleuth.folder / name).read_bytes()
        for size in (200, len(whole) - 1):
            (sleuth.folder / "cut.pt").write_bytes(whole[:size])
            assert "cut.pt: " in (message := compare(sleuth, name, "cut.pt").stderr) and "cut off" in message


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

    assert "holds no tensor" in archive_with(sleuth, pickle.dumps(MakesFolder(), 2)).stderr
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
