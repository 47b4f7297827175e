"""Indices far outside a tensor, and what moats must not disturb."""
import pytest

from conftest import has_module

# `far(array, n)` is element n of an array, wherever that lies.
FAR = """
        import numpy as np
        def far(array, index):
            return np.lib.stride_tricks.as_strided(array, (2,), (index * array.itemsize,))[1:]
"""


def culprit_lines(result):
    return {(group["cause"], (group.get("culprit") or {}).get("line")) for group in result.json["groups"]}


@pytest.mark.parametrize("index, place", [(100_000, "799920 bytes past the end of"), (-9_000, "72000 bytes before")])
def test_a_far_read_has_its_elements_line_and_distance(sleuth, index, place):
    result = sleuth.script(FAR + f"""
        table, neighbour = np.arange(10.0), np.empty(200_000)
        view = far(table, {index})
        found = np.concatenate([table[:2], view])
        del view, neighbour
        print(found)
    """)
    assert result.elements("found") == {"out-of-bounds": [2]}, result
    assert culprit_lines(result) == {("out-of-bounds", 7)}
    assert f"{place} a block of 80 bytes" in " ".join(result.stdout.split())


def test_a_far_read_of_torch_on_several_threads_is_no_race(any_sleuth):
    result = any_sleuth.script("""
        import ctypes
        import torch
        table = torch.ones(1000)
        beyond = (ctypes.c_float * 100_000).from_address(table.data_ptr() + 1_000_000)
        def main():
            import numpy as np
            print("sums", torch.from_numpy(np.ctypeslib.as_array(beyond)).view(4, -1).abs().amax(1))
        main()
    """)
    assert result.elements("sums") == {"out-of-bounds": [0, 1, 2, 3]}, result
    assert culprit_lines(result) == {("out-of-bounds", 7)}


def test_a_far_write_is_found_whatever_it_writes(sleuth):
    result = sleuth.script(FAR + """
        counts = np.zeros(10)
        far(counts, 50_000)[:] *= 1
        print(counts)
    """)
    assert (result.status, result.run_findings) == (1, {("out-of-bounds", "heap")}), result
    assert culprit_lines(result) == {("out-of-bounds", 6)}


def test_a_far_read_that_changes_nothing_is_a_note(sleuth):
    result = sleuth.script(FAR + """
        table = np.arange(10)
        print("out", far(table, 50_000) * 0)
    """)
    assert (result.verdict, result.status) == ("stable", 0), result
    assert "399920 bytes past the end of a block of 80 bytes is read at repro.py:6" in result.notes


@pytest.mark.parametrize("use", ["out[:] = far(table, index)", "far(table, index)[:] = 7; out[:] = table[0]"])
def test_a_garbage_index_is_unwritten_memory_wherever_it_leads(sleuth, use):
    result = sleuth.script(FAR + f"""
        table, out = np.arange(10), np.zeros(1, int)
        index = int(np.empty(1, np.int16)[0])
        {use}
        print(out)
    """)
    assert culprit_lines(result) == {("uninitialized", 6)}, result


def test_moats_serve_workers_and_leave_other_faults_to_the_script(sleuth):
    result = sleuth.script(FAR + """
        import ctypes, faulthandler, os, subprocess
        faulthandler.enable(open("trace", "w"))
        subprocess.run("true")
        table = np.arange(10)
        for fault in (lambda: far(table, 50_000) * 0, lambda: ctypes.string_at(8)):
            if os.fork() == 0:
                fault()
                os._exit(0)
            assert os.waitstatus_to_exitcode(os.wait()[1]) == (-11 if os.path.getsize("trace") else 0)
        assert open("trace").read().count("Segmentation fault") == 1
        os.remove("trace")
        print(table)
    """)
    assert (result.verdict, result.status) == ("stable", 0), result
    assert "is read at repro.py:9" in result.notes


def test_a_runaway_read_ends_as_a_crash(sleuth):
    result = sleuth.script("""
        import numpy as np
        print(np.lib.stride_tricks.as_strided(np.ones(4), (10**7,), (8,)).sum())
    """, "--no-origin")
    assert result.status == 2 and "SIGSEGV" in result.reason, result
    assert "more than 1000 pages" in result.notes


def test_a_script_may_limit_its_address_space(sleuth):
    result = sleuth.script("""
        import resource
        import numpy as np
        early = np.ones(1000)
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
        print("past", np.lib.stride_tricks.as_strided(np.ones(5_000_000)[-1:] * early[0], (2,), (8,)).copy())
    """, "--no-origin")
    assert result.elements("past") == {"out-of-bounds": [1]}, result
    assert "no moats" in result.notes


@pytest.mark.slow
def test_many_small_tensors_leave_moats_for_larger_ones(sleuth):
    result = sleuth.script(FAR + """
        rows = [[np.ones(2) for _ in range(13_000)].pop]
        print("out", far(np.ones(1000), 50_000).copy())
    """, "--no-origin")
    assert result.elements("out") == {"out-of-bounds": [0]}, result
    assert "too many tensors" in result.notes


@pytest.mark.slow
@pytest.mark.parametrize("index, findings", [(5, set()), (6, {"out-of-bounds"}), (90_000, {"out-of-bounds"})])
def test_arrays_made_by_numba(any_sleuth, index, findings):
    if not has_module(any_sleuth.python, "numba"):
        pytest.skip(f"{any_sleuth.python} has no numba")
    result = any_sleuth.script(f"""
        import numba
        import numpy as np
        @numba.njit
        def mark(index):
            marks = np.zeros(6)
            marks[index] = 1
            return marks
        print(mark({index}))
    """)
    assert culprit_lines(result) == {(cause, 8) for cause in findings}, result
