"""The files that a script writes, and what libraries do as they are imported."""
import pytest


def script_around(body):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return ("import bz2, gzip, io, lzma, os, tarfile, zipfile\nimport numpy as np\n"
            f"def main():\n    garbage = np.empty(2)\n    np.save('labels.npy', np.arange(2))\n{lines}main()\n")


@pytest.mark.parametrize("body, seen", [
    ("np.lib.format.open_memmap('b.npy', 'w+', 'f8', (2,))[:] = garbage", "b.npy: float64 2"),
    ("with gzip.open('b.gz', 'wt') as file: file.write(garbage.tobytes().hex())", "b.gz: 0000"),
    ("with zipfile.ZipFile('b.zip', 'w') as file: file.writestr('in/c.xz', lzma.compress(garbage.tobytes()))",
     "b.zip/in/c.xz: bytes"),
    ("open('b', 'wb').write(bytes(2048) + garbage.tobytes())", "b: bytes"),
    ("open('b.gz', 'wb').write(gzip.compress(bytes(9), mtime=0)[:12] + garbage.tobytes())", "b.gz: bytes"),
    ("global log\nlog = gzip.open('b.gz', 'wt')\nlog.write(garbage.tobytes().hex())", "b.gz: 0000"),
], ids=["mapped", "gzip", "nested", "like an empty tar", "damaged", "never closed"])
def test_garbage_in_a_file_beside_a_saved_array(sleuth, body, seen):
    result = sleuth.script(script_around(body), "--no-origin")
    assert result.run_findings == {("uninitialized", "file")}, result
    assert result.json["findings"][0]["seen"][0].startswith(seen)


def test_the_order_and_times_in_an_archive_are_no_difference(sleuth):
    result = sleuth.script(script_around("""
stamp = garbage.tobytes()[0]
names = ["a", "é", "c"][::-1 if stamp else 1]
with gzip.GzipFile("b.gz", "wb", mtime=stamp) as file: file.write(b"same")
with zipfile.ZipFile("b.zip", "w") as file:
    for name in names: file.writestr(zipfile.ZipInfo(name, (1980 + stamp % 9, 1, 1, 0, 0, 0)), name)
with tarfile.open("b.tar.bz2", "w:bz2") as file:
    for name in names:
        member = tarfile.TarInfo(name)
        member.size, member.mtime = 1, stamp
        file.addfile(member, io.BytesIO(name.encode()))
os.chmod("b.zip", 0)"""))
    assert result.verdict == "stable", result


def test_gaps_padding_and_storage_keys_are_no_difference(any_sleuth):
    result = any_sleuth.script("""
        import gzip, pickle
        import numpy as np
        import torch
        def main():
            buffer = torch.empty(8)
            buffer[:2] = 1
            state = {"seen": buffer[:2], "ones": torch.ones(1), "epoch": 3, "name": "a"}
            torch.save(state, "new.pt")
            torch.save(state, "old.pt", _use_new_zipfile_serialization=False)
            with gzip.open("packed.pt.gz", "wb") as file:
                torch.save(state, file)
            with open("plain.pkl", "wb") as file:
                pickle.dump(state, file)
            records = np.empty(2, np.dtype([("tag", "u1"), ("value", "f8")], align=True))
            records["tag"], records["value"] = 1, 2
            np.savez_compressed("records.npz", records=records)
        main()
    """)
    assert result.verdict == "stable" and "`plain.pkl` could not be tested" in result.notes, result


def test_a_file_that_cannot_be_compared_is_not_called_stable(sleuth):
    result = sleuth.script("""
        import pickle
        import torch
        print(torch.ones(1))
        open("state.pkl", "wb").write(pickle.dumps(torch.empty(2)))
    """)
    assert result.verdict == "inconclusive" and "state.pkl" in result.reason, result


@pytest.mark.parametrize("later, findings", [("", set()), ("noisy.log()", {("uninitialized", "file")})])
def test_what_a_library_does_as_it_is_imported_is_no_result(sleuth, later, findings):
    sleuth.write("site-packages/noisy.py", """
        import os
        import numpy as np
        def log():
            with open("noisy.log", "ab") as file:
                file.write(np.empty(1).tobytes())
        __doc__ = f"For example: {np.random.rand(2)}"
        print(np.empty(1))
        os.write(2, np.empty(1).tobytes())
        np.save("draft.npy", np.empty(1))
        os.replace("draft.npy", "table.npy")
        log()
    """)
    sleuth.environment["PYTHONPATH"] = str(sleuth.folder / "site-packages")
    result = sleuth.script(f"import numpy as np\nimport noisy\nprint('sum', np.ones(2).sum())\n{later}\n",
                           "--no-origin")
    assert (result.names, result.run_findings, result.status) == (["sum"], findings, len(findings)), result
