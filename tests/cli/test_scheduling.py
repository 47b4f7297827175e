"""Races among a script's own threads and workers are forced, and their correct twins pass."""
import pytest


def causes(result):
    return {(group["cause"], group["rounding"]) for group in result.json["groups"]}


COUNTING = """
    import contextlib, threading
    import numpy as np
    total, lock = np.zeros(2), %s
    def count():
        for _ in range(5):
            with lock:
                total[1] = abs(total[1]) + 1
    threads = [threading.Thread(target=count) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print("total", total)
"""


def test_a_lost_update_that_plain_runs_never_show_is_forced(sleuth):
    result = sleuth.script(COUNTING % "contextlib.nullcontext()")
    assert (result.status, result.elements("total")) == (1, {"scheduling": [1]}), result
    locked = sleuth.script(COUNTING % "threading.Lock()")
    assert locked.verdict == "stable" and "scheduling" in locked.json["tested"], locked


def test_threads_that_share_a_generator_are_blamed_and_no_other_factor(sleuth):
    result = sleuth.script("""
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        def draw(seed):
            np.random.seed(seed)
            return [np.random.rand(20_000).mean() for _ in range(20)][-1]
        with ThreadPoolExecutor(3) as pool:
            print("drawn", np.array(list(pool.map(draw, range(3)))))
    """)
    assert (result.status, causes(result)) == (1, {("scheduling", False)}), result


FINISHING = """
    from concurrent.futures import ThreadPoolExecutor, as_completed
    import numpy as np
    def work(number):
        part = 1 / (np.arange(5, dtype=np.float32) * 7 + number + 3)
        print("task", number, "gave", part)
        return part
    def main():
        with ThreadPoolExecutor(6) as pool:
            futures = [pool.submit(work, number) for number in range(24)]
            print("all", %s)
    main()
"""


def test_a_sum_in_the_order_of_finishing_is_rounding(sleuth):
    result = sleuth.script(FINISHING % "sum(future.result() for future in as_completed(futures))")
    assert (result.status, causes(result)) == (0, {("scheduling", True)}), result


def test_lines_in_another_order_are_a_note(sleuth):
    result = sleuth.script(FINISHING % "sum(future.result() for future in futures)")
    assert result.verdict == "stable" and "order of the printed lines" in result.notes, result


@pytest.mark.parametrize("row, expected", [("self.next.item()", {("scheduling", False)}), ("index", set())],
                         ids=["shared cursor", "by index"])
def test_workers_of_a_data_loader_race_too(sleuth, row, expected):
    result = sleuth.script(f"""
        import torch
        class Rows(torch.utils.data.Dataset):
            next = torch.zeros(1).share_memory_()
            def __len__(self):
                return 12
            def __getitem__(self, index):
                row = {row}
                self.next.add_(1)
                return row
        def main():
            print("rows", torch.cat(list(torch.utils.data.DataLoader(Rows(), batch_size=2, num_workers=2))))
        main()
    """)
    assert causes(result) == expected, result


def test_the_threads_of_a_native_program_are_not_said_to_be_varied(sleuth):
    sleuth.write("repro.cpp", """
        #include <cstdio>
        #include <thread>
        int main() { std::thread([] { std::puts("sum 3"); }).join(); }
    """)
    result = sleuth.run("repro.cpp", python=None)
    assert result.verdict == "stable" and "memory and seeds were varied" in result.reason, result
    assert "own threads and workers could not be varied" in result.reason


def test_which_worker_of_a_pool_logs_a_task_is_no_finding(sleuth):
    result = sleuth.script("""
        import logging, time
        from concurrent.futures import ThreadPoolExecutor
        logging.basicConfig(level=logging.INFO, format="[%(threadName)s] %(message)s")
        def work(number):
            time.sleep(0.001)
            logging.info("task %d", number)
            return number
        with ThreadPoolExecutor(3) as pool:
            print(sum(pool.map(work, range(12))))
    """)
    assert result.verdict == "stable", result
