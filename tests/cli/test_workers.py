"""What workers and ranks print, save and probe."""
import pytest


def places(result):
    return [(capture["name"], capture["worker"], capture["rank"]) for capture in result.json["captures"]]


@pytest.mark.parametrize("method", ["fork", "spawn", pytest.param("forkserver", marks=pytest.mark.slow)])
def test_captures_come_in_the_order_of_starting(sleuth, method):
    result = sleuth.script(f"""
        import multiprocessing
        import numpy as np
        def work(number, turn, next_turn):
            turn.wait()
            row = np.empty(2)
            row[:number] = 1
            print("row", row)
            next_turn.set()
        if __name__ == "__main__":
            context = multiprocessing.get_context({method!r})
            turns = [context.Event() for _ in range(3)]
            workers = [context.Process(target=work, args=(number, turns[number], turns[number - 1]))
                       for number in (1, 2)]
            for worker in workers:
                worker.start()
            turns[2].set()
            for worker in workers:
                worker.join()
            row = np.zeros(1)
    """)
    assert places(result) == [("row", None, None), ("row#2", 1, None), ("row#3", 2, None)], result
    assert (result.elements("row#2"), result.elements("row#3")) == ({"uninitialized": [1]}, {})
    assert result.capture("row#2")["title"] == "row, worker 1"
    assert result.json["groups"][0]["culprit"]["line"] == 5


@pytest.mark.slow
def test_ranks_that_are_started_as_torchrun_does(sleuth):
    sleuth.write("train.py", """
        import os
        import numpy as np
        rank = int(os.environ["RANK"])
        shard = np.empty(2)
        shard[:2 - rank] = 1
        print("total", shard.sum().item())
        np.save(f"noise{rank}.npy", np.random.rand(1))
    """)
    result = sleuth.script("""
        import os, subprocess, sys
        ranks = [subprocess.Popen([sys.executable, "-u", "train.py"], env={**os.environ, "RANK": str(rank)})
                 for rank in range(2)]
        assert [rank.wait() for rank in ranks] == [0, 0]
    """)
    assert {(capture["title"], cause) for capture in result.json["captures"]
            for cause in result.elements(capture["name"])} == {
        ("total, rank 1", "uninitialized"), ("shard, rank 1", "uninitialized"), ("np.random.rand(1), rank 0", "rng"),
        ("np.random.rand(1), rank 1", "rng")}, result
    assert "train.py:6, rank 1" in result.reason and "train.py:4" in result.reason


def test_the_rank_of_a_process_group(any_sleuth):
    result = any_sleuth.script("""
        import os
        import torch
        import torch.distributed as dist
        os.environ["GLOO_SOCKET_IFNAME"] = "lo"
        def work(index):
            dist.init_process_group("gloo", init_method="file://" + os.path.abspath("store"), rank=1 - index,
                                    world_size=2)
            print("ones", torch.ones(1))
            dist.barrier()
        torch.multiprocessing.start_processes(work, nprocs=2, start_method="fork")
        if os.path.exists("store"):
            os.remove("store")
    """)
    assert (result.verdict, places(result)) == ("stable", [("ones", 1, 1), ("ones#2", 2, 0)]), result


@pytest.mark.slow
@pytest.mark.parametrize("last, causes", [("np.ones(1)", set()), ("np.empty(1)", {"uninitialized"})])
def test_a_pools_captures_past_the_limit_are_compared_in_any_order(sleuth, last, causes):
    result = sleuth.script(f"""
        import multiprocessing
        import numpy as np
        from tensorsleuth import probe
        def work(task):
            if task < 2:
                both.wait()
            probe("value", {last} if task == 1199 else np.full(1, task))
        both = multiprocessing.Barrier(2)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            pool.map(work, range(1200), chunksize=1)
    """, "--no-origin")
    assert (result.names, set(result.elements("value (the rest)"))) == (["value (the rest)"], causes), result


def test_a_string_that_a_worker_only_formats_is_no_result(sleuth):
    result = sleuth.script("""
        import multiprocessing
        import numpy as np
        def load(index):
            return f"image{np.int64(index)}.png"
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.map(load, [1]))
    """)
    assert (result.verdict, result.names) == ("stable", []), result


def test_the_text_of_a_worker_that_is_killed_is_kept(sleuth):
    result = sleuth.script("""
        import subprocess, sys
        code = "import numpy, os; print(numpy.empty(1).tobytes()); os._exit(0)"
        subprocess.run([sys.executable, "-c", code])
    """, "--no-origin")
    assert result.run_findings == {("uninitialized", "text")}, result
