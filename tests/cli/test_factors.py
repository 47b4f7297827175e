"""Causes other than memory, natural runs and exit statuses."""
import os

import pytest

two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")


def test_every_unseeded_generator_is_rng(any_sleuth):
    result = any_sleuth.script("""
        import os, random, secrets
        import numpy as np
        import torch
        print("torch", torch.rand(1))
        torch.seed()
        print("reseeded", torch.rand(1))
        print("legacy", np.random.rand(1))
        print("generator", np.random.default_rng().random(1))
        print("python", np.array([random.random(), random.Random().random(), secrets.randbits(32)]))
        print("os", np.frombuffer(os.urandom(8), np.uint64))
    """)
    assert (result.verdict, result.status) == ("diverges", 0), result
    assert {name: set(result.elements(name)) for name in result.names} == {name: {"rng"} for name in result.names}
    assert result.elements("python") == {"rng": [0, 1, 2]}


def test_the_scripts_own_seeding_wins(sleuth):
    result = sleuth.script("""
        import random
        import numpy as np
        random.seed(1)
        np.random.seed(1)
        print(np.array([random.random(), np.random.rand(), np.random.default_rng(1).random()]))
    """)
    assert result.verdict == "stable", result


def test_rng_does_not_drown_a_memory_finding(sleuth):
    result = sleuth.script("""
        import numpy as np
        print("noise", np.random.rand(3))
        mixed = np.empty(3)
        mixed[:2] = np.random.rand(2)
        print("mixed", mixed)
    """)
    assert result.elements("mixed") == {"uninitialized": [2], "rng": [0, 1]}
    assert result.status == 1 and "`mixed`" in result.reason and "never written" in result.reason


def test_the_order_of_a_set_is_hash_seed(sleuth):
    source = """
        import numpy as np
        print("ids", np.array([0] + [ord(letter) for letter in %s(set("abcdefgh"))]))
    """
    faulty = sleuth.script(source % "list")
    assert (faulty.status, set(faulty.elements("ids"))) == (1, {"hash-seed"})
    assert 0 not in faulty.elements("ids")["hash-seed"]
    assert sleuth.script(source % "sorted").verdict == "stable"


@pytest.mark.parametrize("source", ["os.getpid()", "id(os)"])
def test_what_is_not_pinned_is_unexplained(sleuth, source):
    result = sleuth.script(f"import os\nimport numpy as np\nprint('out', np.array([7, {source}]))\n")
    assert (result.status, result.elements("out")) == (1, {"unexplained": [1]}), result


def test_noise_that_strikes_other_elements_each_time_is_not_blamed_on_a_factor(sleuth):
    result = sleuth.script("""
        import os
        import numpy as np
        coins = np.random.default_rng(os.getpid()).integers(2, size=5000)
        print(*coins[:300].tolist())
        print(coins)
    """)
    assert (set(result.elements("coins")), result.run_findings) == ({"unexplained"}, {("unexplained", "text")}), result


@two_cores
def test_a_sum_split_among_threads_is_rounding_even_when_magnified(any_sleuth):
    any_sleuth.needs_torch((1, 13))
    result = any_sleuth.script("""
        import torch
        values = torch.sin(torch.arange(500_000, dtype=torch.float64)).float() + 3
        print("magnified", torch.sin(torch.stack([values[start:].sum() for start in range(8)]) * 1e3))
    """)
    assert (result.verdict, result.status) == ("diverges", 0), result
    assert [(finding["cause"], finding["rounding"]) for finding in result.capture("magnified")["findings"]] == [
        ("threads", True)]


def test_a_large_effect_of_the_thread_count_is_not_rounding(sleuth):
    result = sleuth.script("""
        import torch
        print("share", torch.ones(2) / torch.get_num_threads())
    """)
    assert result.status == 1, result
    assert [(finding["cause"], finding["rounding"]) for finding in result.capture("share")["findings"]] == [
        ("threads", False)]


def test_a_script_may_pin_itself_to_one_thread(sleuth):
    result = sleuth.script("""
        import torch
        torch.set_num_threads(1)
        print("share", torch.ones(2) / torch.get_num_threads())
    """)
    assert result.verdict == "stable", result


def test_a_deadline_does_not_get_a_result_masked(sleuth):
    result = sleuth.script("""
        import time
        import numpy as np
        start, total = time.time(), 0
        for step in range(5):
            total += np.empty(1).item() + 1
            if time.time() - start > 600:
                break
        print("total", total)
    """, "--no-origin")
    assert result.run_findings == {("uninitialized", "text")}, result


def test_printing_the_thread_count_is_no_finding(sleuth):
    assert sleuth.script("import torch\nprint('threads:', torch.get_num_threads(), torch.ones(1))\n").status == 0


def test_natural_runs_are_counted(sleuth):
    result = sleuth.script("import numpy as np\nprint('noise', np.random.rand(2), np.ones(1))\n", "--repeat", "3")
    assert [run["process"] for run in result.json["runs"]].count("natural") == 3
    assert [capture["natural_runs_differing"] for capture in result.json["captures"]] == [2, 0]


def test_natural_runs_that_no_factor_explains_are_inconclusive(sleuth):
    sleuth.environment.pop("PYTHONHASHSEED", None)
    result = sleuth.script("""
        import os
        import numpy as np
        print(np.array(0 if "PYTHONHASHSEED" in os.environ else os.getpid()))
    """, "--repeat", "2")
    assert (result.verdict, result.status) == ("inconclusive", 2), result
    assert "Natural runs differ" in result.reason


@pytest.mark.parametrize("array, fail_on, status", [
    ("np.random.rand(2)", "rng", 1), ("np.empty(2)", "none", 0), ("np.empty(2)", "threads,memory", 1)])
def test_fail_on(sleuth, array, fail_on, status):
    assert sleuth.script(f"import numpy as np\nprint({array})\n", "--fail-on", fail_on).status == status
