"""Each kind of memory fault, beside its correct twin."""
import pytest


def test_unwritten_elements_of_torch_and_numpy(any_sleuth):
    result = any_sleuth.script("""
        import numpy as np
        import torch
        partly = torch.empty(2, 4)
        partly[:, :3] = 1
        wholly = torch.empty(2, 4).fill_(1)
        np.ones(5)  # Leaves a block of the next array's size in NumPy's cache.
        small = np.empty(5)
        small[1:] = 2
        print(partly, wholly, small)
    """)
    assert (result.verdict, result.status) == ("diverges", 1), result
    assert result.elements("partly") == {"uninitialized": [3, 7]}
    assert result.elements("wholly") == {}
    assert result.elements("small") == {"uninitialized": [0]}


def test_no_single_fill_is_relied_on(sleuth):
    result = sleuth.script("""
        import numpy as np
        print("times_zero", np.empty(2) * 0)
        print("compared", np.empty(2) > 1)
        print("twins", np.empty(2, np.int64) - np.empty(2, np.int64))
    """)
    for name in ("times_zero", "compared", "twins"):
        assert result.elements(name) == {"uninitialized": [0, 1]}, name


def test_values_that_look_like_fills_are_clean(sleuth):
    result = sleuth.script("""
        import numpy as np
        print("bytes", np.array([0xFF, 0x5A, 0xDA, 0], np.uint8).repeat(8))
        print("special", np.array([np.nan, np.inf, -0.0]))
    """)
    assert (result.verdict, result.status) == ("stable", 0), result
    assert "repeatable, not correct" in result.reason


def test_reads_on_either_side_of_a_block(sleuth):
    result = sleuth.script("""
        import numpy as np
        from numpy.lib.stride_tricks import as_strided
        data = np.arange(4.0)
        print("past", as_strided(data, (6,), (8,)).copy())
        print("before", as_strided(data, (3,), (-8,)).copy())
        print("inside", as_strided(data, (4,), (8,)).copy())
    """)
    assert result.elements("past") == {"out-of-bounds": [4, 5]}
    assert result.elements("before") == {"out-of-bounds": [1, 2]}
    assert result.elements("inside") == {}


def test_a_view_that_outlives_its_storage(any_sleuth):
    result = any_sleuth.script("""
        import torch
        weights = torch.arange(1.0, 5.0)
        stale, copied = weights.numpy(), weights.numpy().copy()
        weights.share_memory_()
        torch.ones(4)  # Would take the freed block, but for the quarantine.
        print(stale, copied)
    """)
    assert result.elements("stale") == {"use-after-free": [0, 1, 2, 3]}
    assert result.elements("copied") == {}


def test_an_element_can_have_two_causes(sleuth):
    result = sleuth.script("""
        import numpy as np
        outside = np.lib.stride_tricks.as_strided(np.ones(1), (3,), (8,))
        unwritten = np.empty(3)
        unwritten[2] = 1
        print("sum", outside + unwritten)
    """)
    assert result.elements("sum") == {"uninitialized": [0, 1], "out-of-bounds": [1, 2]}


def test_garbage_that_shows_only_when_multiplied_by_other_garbage(sleuth):
    result = sleuth.script("""
        import numpy as np
        outside = np.lib.stride_tricks.as_strided(np.ones(1, np.int64), (2,), (8,))[1:]
        print("product", outside * np.empty(1, np.int64))
    """)
    assert result.elements("product") == {"uninitialized": [0], "out-of-bounds": [0]}


def test_numpy_cache_is_bypassed_in_other_threads(any_sleuth):
    result = any_sleuth.script("""
        import threading
        import numpy as np
        def work():
            np.ones(3)
            print("fresh", np.empty(3))
        thread = threading.Thread(target=work)
        thread.start()
    """)
    assert result.elements("fresh") == {"uninitialized": [0, 1, 2]}


def test_scratch_that_reaches_no_result_is_a_note(sleuth):
    result = sleuth.script("""
        import numpy as np
        scratch = np.empty(4)
        scratch[:2] = 1
        squared = scratch ** 30  # NumPy warns of overflow, in poisoned runs only.
        print("out", squared[:2])
    """)
    assert (result.verdict, result.status) == ("stable", 0), result
    assert result.capture("scratch")["findings"] == []
    assert result.capture("scratch")["noted"][0]["elements"] == [[2, 4]]
    assert "reaches no result" in result.notes and "overflow" in result.notes


def test_leftovers_are_the_results_when_there_are_no_others(sleuth):
    result = sleuth.script("import numpy as np\nscratch = np.empty(2)\n")
    assert (result.status, result.elements("scratch")) == (1, {"uninitialized": [0, 1]})


def test_a_printed_python_number_gets_a_verdict(sleuth):
    result = sleuth.script("""
        import numpy as np
        print("loss", np.empty(3).sum().item())
    """)
    assert (result.names, result.status) == (["loss (number)"], 1), result
    assert result.run_findings == {("uninitialized", "text")}


def test_a_failed_assert_is_an_outcome_and_its_captures_count(sleuth):
    result = sleuth.script("""
        import numpy as np
        values = np.empty(4)
        values[:3] = 0
        assert (values == 0).all()
        values += 1
    """)
    assert ("uninitialized", "outcome") in result.run_findings
    assert result.elements("values") == {"uninitialized": [3]}


def test_garbage_is_found_though_every_run_fails(sleuth):
    result = sleuth.script("""
        import numpy as np
        print("out", np.empty(2))
        assert False
    """)
    assert (result.status, result.elements("out")) == (1, {"uninitialized": [0, 1]})
    assert "AssertionError" in result.notes


def test_garbage_that_crashes_the_run(sleuth):
    result = sleuth.script("""
        import ctypes
        import numpy as np
        text = np.frombuffer(b"fine", np.uint8)
        print(ctypes.string_at(text.ctypes.data + int(np.empty(1, np.int64)[0]) * 2**44, 4))
    """)
    assert ("uninitialized", "outcome") in result.run_findings, result


def test_a_changed_shape_and_a_missing_capture(sleuth):
    result = sleuth.script("""
        import numpy as np
        flags = np.empty(4, np.uint8)
        print("chosen", np.flatnonzero(flags))
        if not flags.any():
            print("only_if_zero", np.ones(2))
    """)
    assert [finding["reshaped"] for finding in result.capture("chosen")["findings"]] == [True]
    assert [finding["missing"] for finding in result.capture("only_if_zero")["findings"]] == [True]


def test_garbage_that_only_other_thread_counts_leave(sleuth):
    result = sleuth.script("""
        import torch
        count = torch.get_num_threads()
        shares = torch.empty(7)
        shares[:7 // count * count] = 0
        print(shares)
    """)
    assert result.status == 1 and result.elements("shares")["uninitialized"][-1] == 6, result
    assert "look at repro.py:3" in result.reason


def test_garbage_that_only_other_seeds_leave(sleuth):
    result = sleuth.script(f"""
        import random
        import numpy as np
        out = np.empty(2)
        out[:1 + (random.random() == {first_random_number(sleuth)})] = 0
        print(out)
    """)
    assert (result.status, result.elements("out")) == (1, {"uninitialized": [1]}), result


def first_random_number(sleuth):
    """What `random.random()` gives in the baseline."""
    return sleuth.script("import random, sys\nsys.exit(repr(random.random()))\n").json["runs"][0]["outcome"]["message"]


@pytest.mark.parametrize("write, place", [
    ('json.dump(values.tolist(), open("scores.json", "w"))', "file"),
    ('open("scores.bin", "wb").write(values.tobytes())', "file"),
    ('print(f"\\rloss {values.sum().item()}\\rdone")', "text"),
], ids=["text file", "binary file", "overwritten line"])
@pytest.mark.parametrize("make", ["empty", "zeros"])
def test_garbage_that_leaves_by_another_door(sleuth, write, place, make):
    source = f"import json\nimport numpy as np\ndef main():\n    values = np.{make}(3)\n    {write}\nmain()\n"
    result = sleuth.script(source, "--no-origin")
    findings = {("uninitialized", place)} if make == "empty" else set()
    assert (result.run_findings, result.status) == (findings, len(findings)), result


def test_a_slow_script_gets_every_fill_once_something_moves(sleuth):
    result = sleuth.script("""
        import time
        import numpy as np
        time.sleep(0.5)
        print("negative", np.empty(16, np.float32) < 0)
    """, "--no-origin", "--jobs", "4")
    assert result.elements("negative") == {"uninitialized": list(range(16))}


def test_another_allocator_makes_the_verdict_inconclusive(sleuth):
    wrapper = sleuth.write("python", f'#!/bin/sh\nLD_PRELOAD="libc.so.6:$LD_PRELOAD" exec {sleuth.python} "$@"\n')
    wrapper.chmod(0o755)
    result = sleuth.script("import numpy as np\nprint(np.ones(2))\n", python=str(wrapper))
    assert (result.verdict, result.status) == ("inconclusive", 2), result
    assert "another allocator" in result.reason
    assert "uninitialized" not in result.json["tested"]


def test_a_real_bug_of_torch_1_13(sleuth):
    sleuth.needs_torch((1, 13), below=(2, 0))
    assert sleuth.run("lstsq-zero-column").elements("solution") == {"uninitialized": [2, 3, 4, 5, 6, 7]}


@pytest.mark.parametrize("dtype, low, high", [
    ("float64", 0.5, 10), ("float64", 0.1, 1), ("float32", 0.1, 1), ("float16", 0.5, 10),
    ("int64", 0, 5), ("int32", 0, 5), ("int16", 0, 5), ("uint8", 0, 5),
])
def test_garbage_that_only_counts_if_it_is_ordinary(sleuth, dtype, low, high):
    result = sleuth.script(f"""
        import numpy as np
        values = np.empty(16, "{dtype}")
        values[:8] = 0
        print("in_range", (values > {low}) & (values < {high}))
    """, "--no-origin")
    assert result.elements("in_range") == {"uninitialized": list(range(8, 16))}, result


def test_equal_garbage_in_two_blocks_does_not_cancel(sleuth):
    result = sleuth.script("import numpy as np\nprint('apart', np.empty(1, int) - np.empty(1, int))\n", "--no-origin")
    assert result.elements("apart") == {"uninitialized": [0]}, result


def test_deterministic_mode_hides_nothing(any_sleuth):
    any_sleuth.needs_torch((2, 2))
    result = any_sleuth.script("""
        import torch
        torch.use_deterministic_algorithms(True)
        torch.utils.deterministic.fill_uninitialized_memory = True
        table = torch.empty(3)
        table[:2] = 1
        print(table)
    """)
    assert result.elements("table") == {"uninitialized": [2]}, result
