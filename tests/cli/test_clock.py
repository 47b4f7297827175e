"""With the clock pinned, timings repeat. What it seeds or cuts short is a finding."""
import pytest


def codes(result, part):
    return [entry["code"] for entry in (result.json["coded_notes"] if part == "notes" else result.json["ledger"][part])]


TIMINGS = """
    import datetime, logging, sys, time, timeit
    from time import perf_counter
    import numpy as np
    logging.basicConfig(level=logging.INFO, format="%%(asctime)s %%(relativeCreated)d %%(message)s")
    began, times = datetime.datetime.now(), []
    for step in range(3):
        start = perf_counter()
        time.sleep(0.001)
        loss = np.%s(3).sum().item()
        times.append(perf_counter() - start)
        logging.info("step %%d loss %%s, %%.1f a second", step, loss, 1 / times[-1])
        sys.stderr.write(f"\\r{step} of 3, {time.process_time():.3f}")
    print(time.ctime(), time.time_ns(), datetime.datetime.now() - began, timeit.timeit(list, number=9), object())
    print("times", np.array(times), np.mean(times))
    with open(time.strftime("run_%%Y%%m%%d_%%H%%M%%S.log"), "w") as log:
        print(datetime.date.today(), time.time(), "loss", loss, file=log)
"""


def test_timings_of_every_type_are_one_note(any_sleuth):
    result = any_sleuth.script(TIMINGS % "ones")
    assert (result.verdict, codes(result, "notes").count("timings")) == ("stable", 1), result
    assert "factor-clock" in codes(result, "varied") and "unsteady-timings" not in codes(result, "not_compared")


def test_the_number_beside_a_timing_is_compared(sleuth):
    result = sleuth.script(TIMINGS % "empty")
    assert [(group["cause"], group["culprit"]["line"]) for group in result.json["groups"]] == [("uninitialized", 9)]


def test_garbage_that_is_divided_by_a_duration_is_found(sleuth):
    result = sleuth.script("""
        import time
        import numpy as np
        def main():
            start = time.perf_counter()
            items = 7 + np.empty(1, np.uint8).item()
            print(np.ones(2), f"{items / (time.perf_counter() - start):.3f} items/s")
        main()
    """)
    assert result.run_findings == {("uninitialized", "text")}, result


@pytest.mark.parametrize("drawn", [
    "np.random.default_rng(time.time_ns()).integers(10**6)",
    "np.random.RandomState(int(time.time())).randint(10**6)",
    "random.Random(datetime.datetime.now().microsecond).randrange(10**6)",
    "random.Random(str(datetime.date.today())).randrange(10**6)",
    "int(time.time()) * 48271 % 65537 / 65537",
])
def test_a_number_from_a_seed_from_the_clock_is_a_finding(sleuth, drawn):
    result = sleuth.script(f"""
        import datetime, random, time
        import numpy as np
        start = time.time()
        print("score %s in %.2f" % (({drawn}) + 0, time.time() - start))
    """)
    assert (result.status, {group["cause"] for group in result.json["groups"]}) == (1, {"clock"}), result


def test_a_seed_for_torch_is_seen_too_and_still_fails_a_build_that_asks_for_unexplained(any_sleuth):
    result = any_sleuth.script("""
        import time
        import torch
        torch.manual_seed(int(time.time()))
        print("order", torch.randperm(50))
    """, "--fail-on", "unexplained")
    assert (result.status, set(result.elements("order"))) == (1, {"clock"}), result


@pytest.mark.parametrize("seconds, causes", [(0.1, {"clock"}), (30, set())], ids=["ends the work", "is a guard"])
def test_a_deadline_is_a_finding_only_if_it_is_reached(sleuth, seconds, causes):
    result = sleuth.script(f"""
        import time
        import numpy as np
        start, weights = time.monotonic(), np.zeros(2)
        for step in range(1000):
            weights[1] += 1
            if time.monotonic() - start > {seconds}:
                break
        print("weights", weights)
    """)
    assert set(result.elements("weights")) == causes, result


def test_libraries_wait_by_the_real_clock(sleuth):
    result = sleuth.script("""
        import asyncio, queue, time
        import numpy as np
        asyncio.run(asyncio.sleep(0.01))
        try:
            queue.Queue().get(timeout=0.01)
        except queue.Empty:
            print("waited", np.ones(1))
    """, "--timeout", "20")
    assert result.verdict == "stable" and "clock-pin-dropped" not in codes(result, "not_varied"), result


def test_a_pin_that_breaks_the_script_is_dropped_and_the_ledger_says_so(sleuth):
    result = sleuth.script("""
        import threading, time
        import numpy as np
        start = time.perf_counter()
        threading.Event().wait(0.02)
        assert time.perf_counter() - start >= 0.02
        print("ones", np.ones(2), time.perf_counter() - start)
    """)
    assert result.verdict == "stable" and "clock-pin-dropped" in codes(result, "not_varied"), result
    assert "Not varied: the clock, because the script fails when it is pinned" in result.stdout


def test_a_number_that_differs_for_no_shown_reason_is_unexplained(sleuth):
    result = sleuth.script("""
        import os, random, time
        start = time.time()
        print("process", os.getpid(), "loss", random.Random(os.getpid()).random(), "in", time.time() - start)
    """)
    assert (result.status, result.run_findings) == (1, {("unexplained", "text")}), result


def test_nothing_but_timings_is_no_result(sleuth):
    result = sleuth.script("import time\nprint('it is', time.time_ns())\n")
    assert (result.json["code"], result.status) == ("only-timings", 2), result


def test_equal_durations_are_equal_whenever_they_begin(sleuth):
    result = sleuth.script("""
        import time
        assert len({-time.time() + time.time() for _ in range(500)}) == 1
        print("done")
    """)
    assert result.json["runs"][0]["outcome"]["kind"] == "finished" and "pin-dropped" not in str(result.json), result


def test_a_real_duration_beside_the_pinned_clock_is_no_finding(sleuth):
    sleuth.write("site-packages/joblib/__init__.py", """
        import time
        def work():
            began = time.perf_counter()
            sum(range(100_000))
            print(f"elapsed: {time.perf_counter() - began:.6f}s")
    """)
    result = sleuth.script("""
        import sys, time
        import numpy as np
        sys.path.insert(0, "site-packages")
        import joblib
        began = time.time()
        joblib.work()
        print(np.ones(2), time.time() - began)
    """)
    assert result.verdict == "stable", result
