"""What is captured from an unmodified script, and under which name."""


def test_names_of_printed_values(any_sleuth):
    result = any_sleuth.script("""
        import logging, sys
        import numpy as np
        a, b = np.ones(2), np.zeros((1, 3), np.int16)
        print("out:", a, "next =", b)
        print("out:", a)
        print(a+1)
        print(f"{a * 2} and {a.sum():.2f}")
        print("%s" % b[0], "{}".format(b.T))
        print("pair", (a, {"k": b}))
        logging.debug("unseen %s", a[1:])
        logging.warning("seen %s", a[:1])
        show = print
        show(b)
        sys.stdout.write(str(a[1]))
    """)
    assert result.names == [
        "out", "next", "out#2", "a+1", "a * 2", "a.sum()", "b[0]", "b.T", "pair[0]", "pair[1]['k']", "a[:1]", "b",
        "a[1]"]
    assert {key: result.capture("next")[key] for key in ("line", "dtype", "shape", "role")} == {
        "line": 4, "dtype": "int16", "shape": [1, 3], "role": "printed"}
    assert result.capture("a.sum()")["shape"] == []


def test_a_leftover_is_captured_again_only_if_it_was_written(sleuth):
    result = sleuth.script("""
        import numpy as np
        kept, changed = np.ones(2), np.ones(2)
        print(kept, changed)
        changed[0] = 5
    """)
    assert result.names == ["kept", "changed", "changed#2"]


def test_saved_values(any_sleuth):
    result = any_sleuth.script("""
        import numpy as np
        import torch
        from torch import save as store
        torch.save({"w": torch.empty(2)}, "a.pt")
        np.savez("b.npz", first=np.empty(1))
        np.ones(3).tofile("c.bin")
        def finish():
            state = torch.ones(1)
            store(state, "d.pt")
        finish()
    """)
    assert [(capture["name"], capture["role"]) for capture in result.json["captures"]] == [
        ("{\"w\": torch.empty(2)}['w']", "saved"), ("first", "saved"), ("np.ones(3)", "saved"), ("state", "saved")]
    assert result.elements("first") == {"uninitialized": [0]}


def test_modules_containers_and_objects_left_at_the_end(any_sleuth):
    result = any_sleuth.script("""
        import dataclasses
        import torch
        from torch import nn
        torch.manual_seed(0)
        @dataclasses.dataclass
        class Batch:
            image: torch.Tensor
        net = nn.Module()
        net.fc = nn.Linear(2, 1, bias=False)
        net.register_buffer("table", torch.empty(2))
        net.fc(torch.ones(2)).backward()
        history = {"batches": [Batch(torch.ones(1))], "top": torch.ones(2).max(0)}
        history["itself"] = history
    """)
    assert {capture["name"]: capture["role"] for capture in result.json["captures"]} == {
        "net.table": "module", "net.fc.weight": "module", "net.fc.weight.grad": "module",
        "history['batches'][0].image": "leftover", "history['top'].values": "leftover",
        "history['top'].indices": "leftover"}
    assert result.elements("net.table") == {"uninitialized": [0, 1]}


def test_tensors_without_data_do_not_hide_their_neighbours(sleuth):
    result = sleuth.script("""
        import torch
        net = torch.nn.Sequential(torch.nn.LazyLinear(2), torch.nn.PReLU(), torch.nn.PReLU(device="meta"))
    """)
    assert result.names == ["net.1.weight"]


def test_a_very_deep_expression(sleuth):
    result = sleuth.script("import numpy as np\nx = np.ones(1)\nprint('sum', " + "+".join("x" * 800) + ")\n")
    assert (result.verdict, result.names) == ("stable", ["sum", "x"]), result


def test_locals_at_an_uncaught_exception(sleuth):
    result = sleuth.script("""
        import numpy as np
        def train():
            hidden = np.empty(2)
            raise ValueError("no")
        train()
    """)
    assert (result.status, result.elements("hidden")) == (1, {"uninitialized": [0, 1]})


def test_probe_in_mid_function(sleuth):
    result = sleuth.script("""
        import numpy as np
        from tensorsleuth import probe
        def step():
            return probe("hidden", np.empty(2)).shape
        probe("count", step()[0])
    """)
    assert result.elements("hidden") == {"uninitialized": [0, 1]}
    assert (result.capture("hidden")["line"], result.capture("count")["dtype"]) == (4, "int64")


def test_every_torch_dtype(any_sleuth):
    result = any_sleuth.script("""
        import torch
        from tensorsleuth import probe
        for name in ("bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128 "
                     "complex32 float8_e4m3fn float8_e5m2 uint16").split():
            if hasattr(torch, name):
                tensor = torch.empty(3, dtype=getattr(torch, name))
                tensor[1:2].zero_()
                probe(name, tensor)
        del tensor
        quantized = torch._empty_affine_quantized([2], scale=0.5, zero_point=1, dtype=torch.qint8)
        print(quantized, torch.quantize_per_channel(torch.ones(2, 1), torch.ones(2), torch.zeros(2).long(), 0,
                                                    torch.quint8))
    """, "--no-origin")
    assert len(result.names) >= 14, result
    for name in result.names[:-2]:
        assert (result.capture(name)["dtype"], result.elements(name)) == (name, {"uninitialized": [0, 2]})
    assert (result.capture("quantized")["dtype"], result.elements("quantized")) == ("qint8", {"uninitialized": [0, 1]})
    assert result.elements(result.names[-1]) == {}


def test_views_scalars_and_empty_tensors(any_sleuth):
    result = any_sleuth.script("""
        import torch
        base = torch.empty(3, 4)
        base[:, ::2] = 1
        base[0, 1] = 1
        print("written", base[:, ::2], "transposed", base[:2, :2].t(), "expanded", base[1, :2].expand(2, 2))
        print("scalar", base[1, 1], "none", base[:0])
        signs = torch.ones(2, requires_grad=True)
        print("zero_gradient", torch.autograd.grad(signs.sign().sum(), signs)[0])
        print("conjugate", torch.tensor([1j]).conj())
    """)
    assert {name: result.elements(name).get("uninitialized") for name in result.names[:7]} == {
        "written": None, "transposed": [3], "expanded": [1, 3], "scalar": [0], "none": None, "zero_gradient": None,
        "conjugate": None}
    assert "could not be tested" not in result.notes


def test_sparse_elements_are_indexed_as_in_the_whole_tensor(any_sleuth):
    any_sleuth.needs_torch((1, 11))
    result = any_sleuth.script("""
        import torch
        values = torch.empty(3)
        values[:2] = 1
        print("coo", torch.sparse_coo_tensor([[0, 1, 2], [3, 0, 1]], values, (3, 4)))
        print("csr", torch.sparse_csr_tensor(torch.tensor([0, 1, 1, 3]), torch.tensor([0, 1, 2]), values, (3, 4)))
        print("huge", torch.sparse_coo_tensor([[10**6 - 1], [1]], values[2:], (10**6, 10**6)))
    """)
    assert (result.capture("coo")["shape"], result.elements("coo")) == ([3, 4], {"uninitialized": [9]})
    assert (result.capture("csr")["layout"], result.elements("csr")) == ("sparse_csr", {"uninitialized": [10]})
    assert result.elements("huge") == {"uninitialized": [10**12 - 10**6 + 1]}


def test_padding_and_masked_elements_of_numpy_are_no_part_of_a_value(any_sleuth):
    result = any_sleuth.script("""
        import numpy as np
        records = np.empty(2, np.dtype([("tag", "u1"), ("value", "f8")], align=True))
        records["tag"], records["value"] = 1, 2
        masked = np.ma.masked_all(3)
        masked[0] = 1
        print(records, masked, np.ones(2, np.longdouble) * 3, np.ones(2, ">i4"), np.array(["a", "bc"]))
        print(np.array([None, 1]), np.datetime64("2020-01-01"))
    """)
    assert result.verdict == "stable", result
    assert result.names[:3] == ["records['tag']", "records['value']", "masked"]


def test_a_result_that_cannot_be_captured_is_not_called_clean(sleuth):
    result = sleuth.script("""
        import numpy as np
        print("vast", np.broadcast_to(np.ones(1), (10**6, 10**6)), "small", np.ones(1))
    """)
    assert result.verdict == "inconclusive" and "`vast`" in result.reason and "4 GiB" in result.reason, result


def test_captures_past_the_limit_are_still_compared(sleuth):
    result = sleuth.script("""
        import numpy as np
        from tensorsleuth import probe
        for step in range(1100):
            probe("loss", np.empty(1) if step == 1050 else np.ones(1))
    """, "--no-origin")
    assert result.names[999:] == ["loss#1000", "loss (the rest)"]
    assert (result.status, set(result.elements("loss (the rest)"))) == (1, {"uninitialized"})


def test_a_formatted_value_breaks_no_compiled_graph(any_sleuth):
    any_sleuth.needs_torch((2, 6))
    any_sleuth.write("layers.py", "def scaled(x):\n    return {f'{x.shape}': x * float(x.shape[0])}\n")
    result = any_sleuth.script("""
        import torch
        from layers import scaled
        def forward(x):
            return {f"{x.dtype}": scaled(x)}
        def chatty(x):
            print("inner", x + 1)
            return x * 2
        print("out", torch.compile(forward, backend="eager", fullgraph=True)(torch.ones(3)))
        torch.compile(chatty, backend="eager")(torch.empty(1))
    """)
    assert result.json["runs"][0]["outcome"]["kind"] == "finished", result
    assert [result.elements(name) for name in result.names] == [{}, {"uninitialized": [0]}]


def test_the_scripts_annotations_are_kept(any_sleuth):
    result = any_sleuth.script("""
        import sys, typing
        rate: float = 0.5
        assert typing.get_type_hints(sys.modules[__name__]) == {"rate": float}
        print("done")
    """)
    assert result.verdict == "stable", result
