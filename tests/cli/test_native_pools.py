"""The `threads` factor on pools other than OpenMP's."""
import os

import pytest
from conftest import OTHER_PYTHONS, SYSTEM_PYTHON, has_module, make_sleuth

TALLY = """
    import numba
    import numpy as np
    numba.set_num_threads(4)

    @numba.njit(parallel=True)
    def tally(votes):
        bins, total = np.zeros(4, votes.dtype), 0.0
        for i in numba.prange(len(votes)):
            %s
        return bins + total

    print("out", tally((np.arange(20_000) %% 4).astype("%s")))
"""


@pytest.fixture
def with_numba(tmp_path_factory):
    python = next((each for each in (*OTHER_PYTHONS, SYSTEM_PYTHON) if has_module(each, "numba")), None)
    return make_sleuth(tmp_path_factory, python or pytest.skip("no interpreter has Numba"))


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["float64", "int64"])
def test_a_race_in_a_parallel_loop_is_forced(with_numba, dtype):
    if dtype == "int64" and len(os.sched_getaffinity(0)) < 2:
        pytest.skip("an integer is raised by one instruction, which only another core can come between")
    result = with_numba.script(TALLY % ("bins[int(votes[i])] += 1", dtype))
    assert (result.status, set(result.elements("out"))) == (1, {"threads"}), result


@pytest.mark.slow
def test_a_correct_reduction_only_rounds(with_numba):
    result = with_numba.script(TALLY % ("total += np.sin(i) + votes[i]", "float64"))
    findings = {(finding["cause"], finding["rounding"]) for finding in result.capture("out")["findings"]}
    assert (result.status, findings) == (0, {("threads", True)}), result


def test_rayon_follows_the_factor(sleuth):
    result = sleuth.script("import numpy, os\nprint('out', numpy.array([int(os.getenv('RAYON_NUM_THREADS'))]))")
    assert result.elements("out") == {"threads": [0]}, result
