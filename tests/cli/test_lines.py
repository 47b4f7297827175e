"""The line behind each cause other than memory. Every script also has an innocent line of the same kind."""
import pytest


def test_only_the_generators_that_matter_are_named(any_sleuth):
    result = any_sleuth.script("""
        import random
        import numpy as np
        import torch
        np.random.seed(0)
        unused = np.random.default_rng().random(), random.random()
        seeded = np.random.rand(312)[:2]
        noise = np.random.default_rng()
        weights = torch.rand(2)
        print("first", seeded + noise.random(2), "second", weights * torch.rand(2))
    """)
    lines = {group["captures"][0]: (group["culprit"]["line"], group["origin"]["explanation"])
             for group in result.json["groups"]}
    assert lines["first"][0] == 7 and "seed from the operating system" in lines["first"][1], result
    assert lines["second"][0] == 8 and "torch's global generator" in lines["second"][1], result


def test_the_reading_that_seeds_is_blamed_and_no_timing(sleuth):
    result = sleuth.script("""
        import random, time
        start = time.time()
        generator = random.Random(time.time())
        print("drawn", generator.random(), "after", time.time() - start)
    """)
    assert result.culprits("clock") == [3], result


@pytest.mark.parametrize("taking", ["order = list(words)", "order = [abs(hash(word)) % 1000 for word in sorted(words)]",
                                    "order = [words.pop()]"])
def test_the_line_that_takes_an_order_from_a_set_of_strings(sleuth, taking):
    result = sleuth.script(f"""
        words = set("a quick brown fox jumps over the lazy dog".split())
        letters = sum(len(word) for word in words)
        numbers = list({{3, 1, 2}})
        {taking}
        print(letters, numbers, order)
    """)
    assert result.culprits("hash-seed") == [4], result


def test_the_loop_over_a_set_of_objects(sleuth):
    result = sleuth.script("""
        import numpy as np
        class Part:
            def __init__(self, size):
                self.size = size
        parts = {Part(size) for size in range(8)}
        total = sum(part.size for part in parts)
        sizes = []
        for part in parts:
            sizes.append(part.size)
        print("sizes", np.array(sizes), total)
    """)
    assert result.culprits("addresses") == [8], result


def test_a_race_is_blamed_where_it_begins(sleuth):
    result = sleuth.script("""
        import os, time
        from concurrent.futures import ThreadPoolExecutor, as_completed
        import numpy as np
        harmless = os.getpid()
        def square(number):
            time.sleep(0.001)
            return number * number
        squares = []
        with ThreadPoolExecutor(4) as pool:
            jobs = [pool.submit(square, number) for number in range(12)]
            for job in as_completed(jobs):
                squares.append(job.result())
        table = np.array(squares)
        print("table", table * 2)
    """)
    assert result.culprits("scheduling") == [12], result


def test_equal_runs_part_at_the_line_that_feeds_the_result(sleuth):
    result = sleuth.script("""
        import os
        import numpy as np
        unused = os.getpid() + 1
        offset = os.getpid() % 1000
        def shifted(values):
            moved = values + 1
            return moved
        print("out", shifted(np.ones(2) * offset))
    """)
    assert result.culprits("unexplained") == [4], result
    assert result.stdout.rstrip().endswith("run this again with `--memcheck`.")


def test_a_result_that_follows_the_thread_count_is_not_blamed_on_rounding(sleuth):
    sleuth.needs_torch((1, 13))
    result = sleuth.script("""
        import torch
        torch.manual_seed(0)
        total = torch.randn(200_000).sum()
        share = torch.tensor(float(torch.get_num_threads()))
        print("out", total + 100 * share)
    """)
    assert result.culprits("threads") == [4], result


def test_the_source_leads_and_the_rest_is_affected(any_sleuth):
    result = any_sleuth.script("""
        import torch
        torch.manual_seed(0)
        class Gate(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.first, self.shift = torch.nn.Parameter(torch.ones(3)), torch.nn.Parameter(torch.empty(2))
            def forward(self, x):
                return x * self.first.sum() + self.shift
        net = torch.nn.Sequential(torch.nn.Linear(2, 2), Gate(), torch.nn.Linear(2, 1))
        optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
        for _ in range(3):
            loss = net(torch.ones(2)).square().sum()
            loss.backward()
            optimizer.step()
            print("loss", loss.item())
    """)
    assert result.json["groups"][0]["captures"][0] == "net.1.shift", result
    assert result.reason.startswith("In `net.1.shift`") and "Also affected: `loss`" in result.stdout


def test_a_librarys_line_and_version_stand_beside_the_users(sleuth):
    sleuth.write("site-packages/sloppy/__init__.py", "import numpy as np\ndef load():\n    return np.empty(3)\n")
    sleuth.write("site-packages/sloppy_tools-1.2.dist-info/RECORD", "README,,\nsloppy/__init__.py,,\n")
    result = sleuth.script("import sys, numpy\nsys.path.append('site-packages')\nimport sloppy\nprint(sloppy.load())\n")
    library = result.json["groups"][0]["culprit"]["library"]
    assert (library["function"], library["line"]) == ("load", 3) and "sloppy/__init__.py:3, in load" in result.stdout
    assert result.json["environment"]["facts"]["sloppy_tools"] == "1.2"


@pytest.mark.slow
@pytest.mark.parametrize("sent, line, op", [("torch.ones(4, 2)", 8, "torch.distributed.broadcast"),
                                            ("torch.empty(4, 2)", 6, "aten::empty")])
def test_a_collective_is_blamed_only_for_what_it_leaves_unwritten(any_sleuth, sent, line, op):
    any_sleuth.needs_torch((1, 13))
    any_sleuth.environment["GLOO_SOCKET_IFNAME"] = "lo"
    result = any_sleuth.script(f"""
        import tempfile
        import torch
        import torch.distributed as dist
        def work(rank, store):
            dist.init_process_group("gloo", init_method="file://" + store, rank=rank, world_size=2)
            table = {sent} if rank == 0 else torch.empty(4, 2)
            part = table[:, 0] if {line == 8} else table
            dist.broadcast(part, src=0)
            if rank == 1:
                print("part", part)
            dist.barrier()
        with tempfile.TemporaryDirectory() as folder:
            torch.multiprocessing.start_processes(work, (folder + "/store",), nprocs=2, start_method="fork")
    """)
    culprit = result.json["groups"][0]["culprit"]
    assert (culprit["line"], culprit["op"], culprit["process"]) == (line, op, "rank 1"), result


def test_two_walks_that_rely_on_one_order_are_innocent(sleuth):
    result = sleuth.script("""
        names = {"alpha", "beta", "gamma"}
        keys = list(names)
        order = [len(word) for word in {"x", "yy", "zzz", "wwww"}]
        size_of = dict(zip(keys, [len(name) * ord(name[0]) for name in names]))
        print(order, size_of["alpha"], size_of["beta"], size_of["gamma"])
    """)
    assert result.culprits("hash-seed") == [3], result


def test_what_else_a_dict_holds_is_not_blamed(sleuth):
    result = sleuth.script("""
        import os
        import numpy as np
        settings = {"scale": 2.0}
        settings["log"] = f"run-{os.getpid()}.log"
        out = np.arange(4.0) * settings["scale"] + os.getpid() % 1000
        print(out)
    """)
    assert result.culprits("unexplained") == [5], result


def test_lost_updates_are_blamed_on_their_read_or_their_store(sleuth):
    result = sleuth.script("""
        import threading, time
        counts = {"done": 0}
        def count():
            for _ in range(100):
                seen = counts["done"]
                time.sleep(1e-5)
                counts["done"] = seen + 1
        threads = [threading.Thread(target=count) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        print("done", counts["done"])
    """)
    assert result.culprits("scheduling") in ([5], [7]), result
