"""Runs that listen on a port must not meet each other, nor a stranger who has that port."""
import socket
import threading

import pytest


@pytest.fixture
def stranger():
    """The port of a server outside the runs, which greets whoever connects."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        def greet():
            while True:
                try:
                    with server.accept()[0] as connection:
                        connection.sendall(b"stranger")
                except OSError:
                    return

        threading.Thread(target=greet, daemon=True).start()
        yield server.getsockname()[1]
        server.shutdown(socket.SHUT_RDWR)


def test_a_run_has_its_own_port_under_the_number_that_it_asked_for(sleuth, stranger):
    result = sleuth.script(f"""
        import errno, socket
        server = socket.create_server(("127.0.0.1", {stranger}))
        client = socket.create_connection(("localhost", {stranger}))
        connection = server.accept()[0]
        connection.sendall(b"own")
        assert client.recv(9) == b"own"
        assert server.getsockname() == connection.getsockname() == client.getpeername() == ("127.0.0.1", {stranger})
        try:
            socket.create_server(("127.0.0.1", {stranger}))
        except OSError as error:
            print(errno.errorcode[error.errno])
        else:
            raise SystemExit("bound twice")
    """)
    assert result.verdict == "stable", result


def test_other_connections_are_untouched(sleuth, stranger):
    result = sleuth.script(f"""
        import socket
        same_number_elsewhere = socket.create_server(("127.0.0.2", {stranger}))
        client = socket.create_connection(("127.0.0.1", {stranger}))
        assert client.recv(9) == b"stranger"
        print(client.getpeername())
    """)
    assert result.verdict == "stable", result


def test_a_free_port_has_the_same_number_in_every_run_and_reaches_other_programs(sleuth):
    result = sleuth.script("""
        import socket, subprocess, sys
        with socket.socket() as finder:
            finder.bind(("127.0.0.1", 0))
            port = finder.getsockname()[1]
        server = socket.create_server(("127.0.0.1", port))
        caller = f"import socket; socket.create_connection(('127.0.0.1', {port})).send(b'hi')"
        subprocess.run([sys.executable, "-c", caller], check=True)
        print("port", port, server.accept()[0].recv(2))
    """)
    assert result.verdict == "stable", result


@pytest.mark.slow
def test_gloo_ranks_meet_though_the_second_comes_first(any_sleuth):
    with socket.create_server(("127.0.0.1", 0)) as finder:
        port = finder.getsockname()[1]
    any_sleuth.environment["GLOO_SOCKET_IFNAME"] = "lo"
    result = any_sleuth.script(f"""
        import os, time
        import torch
        import torch.distributed as dist
        rank = int(os.fork() == 0)
        time.sleep(0.1 * (1 - rank))
        dist.init_process_group("gloo", init_method="tcp://127.0.0.1:{port}", rank=rank, world_size=2)
        total = torch.tensor([1.0 + rank])
        dist.all_reduce(total)
        if rank:
            os._exit(0)
        os.wait()
        assert total.item() == 3
        print("total", total)
    """, "--jobs", "2", "--no-origin")
    assert {run["outcome"]["kind"] for run in result.json["runs"]} == {"finished"}, result
    assert result.elements("total") == {}


@pytest.mark.slow
def test_torchrun_in_parallel_runs(any_sleuth):
    any_sleuth.needs_torch(least=(2, 0))
    any_sleuth.environment["GLOO_SOCKET_IFNAME"] = "lo"
    any_sleuth.write("train.py", """
        import torch
        import torch.distributed as dist
        dist.init_process_group("gloo")
        total = torch.tensor([1.0 + dist.get_rank()])
        dist.all_reduce(total)
        assert total.item() == 3
        dist.destroy_process_group()
    """)
    result = any_sleuth.run("torch.distributed.run", "-m", "--jobs", "2", "--", "--nproc_per_node", "2", "train.py")
    assert {run["outcome"]["kind"] for run in result.json["runs"]} == {"finished"}, result
