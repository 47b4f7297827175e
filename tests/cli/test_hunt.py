"""What a hunt finds, and what it must not report."""
import re
import shutil
from pathlib import Path

import pytest
from conftest import SYSTEM_PYTHON, make_sleuth, torch_version

FAULTY = Path(__file__).parent / "hunted/faulty_operators.py"


def cell_of(result, op):
    return next(cell for cell in result.json["cells"] if cell["op"] == op)


def hits_of(result, op):
    return [hit for hit in result.json["hits"] if hit["name"] in cell_of(result, op)["hits"]]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    sleuth = make_sleuth(tmp_path_factory, SYSTEM_PYTHON)
    shutil.copy(FAULTY, sleuth.folder)
    return sleuth, sleuth.hunt("--calls", FAULTY.name, "--timeout", "0.2")


@pytest.mark.parametrize("op, kind, edge, origin", [
    ("skips_last_row", "uninitialized", "", "faulty_operators.py:15"),
    ("reads_past_the_end", "out-of-bounds", "", "an argument"),
    ("writes_past_the_end", "out-of-bounds", "", "faulty_operators.py:30"),
    ("reads_freed", "use-after-free", "", "faulty_operators.py:36"),
    ("steers_a_branch", "uninitialized", "", "faulty_operators.py:40"),
    ("fills_half_of_its_argument", "uninitialized", "", "an argument"),
    ("sums_in_a_loop", "uninitialized", "a dimension of zero", "faulty_operators.py:48"),
    ("needs_two_rows", "uninitialized", "a dimension of one", "faulty_operators.py:55"),
    ("forgets_the_tail", "uninitialized", "a size just off a vector width", "faulty_operators.py:59"),
    ("ignores_strides", "uninitialized", "input", "an argument"),
    ("knows_one_format", "uninitialized", "channels-last", "faulty_operators.py:69"),
    ("does_not_wrap", "out-of-bounds", "negative indices", "an argument"),
    ("takes_a_permutation", "uninitialized", "repeated indices", "faulty_operators.py:82"),
    ("scales_unwritten", "uninitialized", "beta=0", "faulty_operators.py:86"),
    ("TrustsItsGradient", "uninitialized", "gradients", "faulty_operators.py:96"),
    ("FailsInTraining", "uninitialized", "", "faulty_operators.py:134"),
    ("LosesItsWeightsGradient", "uninitialized", "", "faulty_operators.py:128"),
    ("hides_a_hole", "uninitialized", "", "faulty_operators.py:116"),
    ("overruns_what_it_keeps", "out-of-bounds", "", "faulty_operators.py:151"),
    ("returns_a_status", "uninitialized", "", "an argument"),
    ("raises_on_zeros", "uninitialized", "", "faulty_operators.py:162"),
    ("has_three_faults", "use-after-free", "", "faulty_operators.py:166"),
    ("crashes_once", "crash", "", "SIGSEGV"),
    ("hangs_once", "hang", "", "hangs_once"),
])
def test_finds_each_fault_in_the_edge_case_that_shows_it(faulty, op, kind, edge, origin):
    hit = next((hit for hit in hits_of(faulty[1], op) if hit["kind"] == kind), None)
    assert hit, faulty[1]
    assert edge in hit["call"]["edge"] and bool(edge) == bool(hit["call"]["edge"])
    assert origin in hit["origin"]


def test_two_operators_with_one_origin_are_one_hit(faulty):
    assert len(hits_of(faulty[1], "skips_last_row")) == 1
    assert hits_of(faulty[1], "skips_last_row") == hits_of(faulty[1], "wraps_the_same_fault")


@pytest.mark.parametrize("op, arguments", [
    ("skips_last_row", "(<1>)"), ("sums_in_a_loop", "(<1x0>, <0x1>)"), ("forgets_the_tail", "(<9>)"),
    ("takes_lengths", "(<1>, [1])")])
def test_shrinks_to_the_smallest_shapes(faulty, op, arguments):
    assert hits_of(faulty[1], op)[0]["call"]["arguments"] == arguments


def test_a_crash_or_a_hang_costs_one_call(sleuth):
    result = sleuth.hunt("--calls", str(FAULTY), "--ops", "*_once", "--no-edges", "--timeout", "0.1")
    assert [(cell["tested"], cell["suspects"]) for cell in result.json["cells"]] == [(3, 1), (3, 1)], result
    assert result.status == 1


def test_what_differs_from_itself_is_no_hit_and_not_clean(faulty):
    cell = cell_of(faulty[1], "follows_the_clock")
    assert cell["state"] == "doubtful" and "differs from itself" in cell["doubts"][0]["reason"]
    assert "follows_the_clock (float32): it differs from itself" in faulty[1].stdout


def test_run_blames_the_line_behind_a_script(faulty):
    sleuth, result = faulty
    diagnosis = sleuth.run(f"hunt-1/{hits_of(result, 'sums_in_a_loop')[0]['name']}.py")
    culprit = diagnosis.capture("result")["findings"][0]["culprit"]
    assert (Path(culprit["file"]).name, culprit["line"]) == (FAULTY.name, 48)


def test_correct_operators_are_quiet_whatever_they_draw_or_write(any_sleuth):
    any_sleuth.needs_torch()
    any_sleuth.write("notes.txt", "mine")
    any_sleuth.write("my calls.py", """
        import random
        from functools import partial
        import numpy, torch

        dtypes = [torch.float32, torch.int64]

        def draws(x):
            return x + torch.rand(()) + random.random() + numpy.random.rand() + numpy.random.default_rng().random()

        def uses_scratch(x):
            with open("notes.txt", "w") as file:
                file.write("theirs")
            return torch.empty(2, *x.shape)[0].copy_(x), {"size": x.numel()}

        def calls(dtype):
            for function in (draws, uses_scratch, torch.Tensor.neg_):
                yield partial(function, torch.randint(9, (random.randrange(2, 5), 3)).to(dtype))
            yield partial(torch.add, torch.ones(2, dtype=dtype), 1, out=torch.empty(2, dtype=dtype))
            yield partial(torch.randint, 9, (2,), generator=torch.Generator())
            half_written = torch.empty(4, dtype=dtype)
            half_written[:2] = 0
            yield partial(lambda x: x[:2].sum(), half_written)
    """)
    result = any_sleuth.hunt("--calls", "my calls.py")
    assert (result.status, result.verdict) == (0, "nothing-found"), result
    assert [cell["state"] for cell in result.json["cells"]] == ["quiet"] * 12
    assert (any_sleuth.folder / "notes.txt").read_text() == "mine"
    assert not (any_sleuth.folder / "__pycache__").exists()


def test_a_sample_that_raises_is_not_clean(sleuth):
    sleuth.write("calls.py", """
        from functools import partial
        import torch

        def runs_only_when_empty(x):
            return x if not x.numel() else typo

        class LacksBackward(torch.autograd.Function):
            forward = staticmethod(lambda context, x: x.clone())

        def calls(dtype):
            yield partial(torch.neg, torch.ones(2))
            yield partial(torch.argmax, torch.ones(2, requires_grad=True))
            yield partial(torch.Tensor.to_sparse, torch.ones(2, requires_grad=True))
            yield partial(torch.relu, torch.ones(2))
            yield partial(torch.relu, torch.ones(2), typo=1)
            yield partial(runs_only_when_empty, torch.ones(2))
            yield partial(LacksBackward.apply, torch.ones(2, requires_grad=True))
            yield partial(reversed, [1])
    """)
    result = sleuth.hunt("--calls", "calls.py")
    assert (result.status, result.verdict) == (2, "inconclusive")
    assert {cell["op"]: cell["problem"].partition(":")[0] for cell in result.json["cells"] if cell["problem"]} == {
        "relu": "a sample's forward call raised TypeError",
        "runs_only_when_empty": "every sample's forward call raised NameError",
        "LacksBackward": "every sample's backward call raised NotImplementedError",
        "reversed": "every sample's forward call raised TypeError"}
    assert "a result of type list_reverseiterator cannot be compared" in result.stdout


def test_a_script_shows_the_fault_and_not_a_misuse(sleuth):
    """So it is stable once the fault is mended. The file has the name of a variable in scripts."""
    source = """
        from functools import partial
        import torch

        def copy(source, target, count, clears=False):
            target[:min(count, len(source)) // 4 * 4] = 1
            target[:min(count, len(source)) if clears and MENDED else 0] = 1

        MENDED = False

        def calls(dtype):
            yield partial(copy, torch.ones(13), torch.empty(13), 13, clears=True)
    """
    sleuth.write("a.py", source)
    hit, = sleuth.hunt("--calls", "a.py", "--no-edges").json["hits"]
    assert hit["call"]["arguments"] == "(<1>, <1>, 1, clears=True)"
    sleuth.write("a.py", source.replace("MENDED = False", "MENDED = True"))
    assert sleuth.run(f"hunt-1/{hit['name']}.py").verdict == "stable"


def test_each_function_has_a_name_of_its_own(any_sleuth):
    any_sleuth.needs_torch()
    for module in ("left", "right"):
        any_sleuth.write(f"{module}.py", "def scale(x): return x")
    any_sleuth.write("calls.py", """
        from functools import partial
        import torch, left, right

        encoder, decoder = torch.nn.Sequential(), torch.nn.Sequential()
        functions = [left.scale, right.scale, encoder, decoder, torch.nn.Tanh().forward, lambda x: x]
        functions.append(lambda x: -x)
        if hasattr(getattr(torch, "library", None), "custom_op"):
            def twice(x: torch.Tensor) -> torch.Tensor:
                return x * 2
            functions.append(torch.library.custom_op("mine::twice", twice, mutates_args=()))

        def calls(dtype):
            return [partial(function, torch.ones(1)) for function in functions]
    """)
    listed = any_sleuth.command("hunt", "--python", any_sleuth.python, "--calls", "calls.py", "--list")
    names = ["Tanh.forward", "decoder", "encoder", "lambda_5", "lambda_6", "left.scale", "right.scale"]
    names += ["mine::twice"] if torch_version(any_sleuth.python) >= (2, 4) else []
    assert listed.stdout.split()[::2] == sorted(names), listed


@pytest.mark.slow
def test_finds_the_known_bugs_of_torch_1_13_and_spares_their_lookalikes(sleuth):
    sleuth.needs_torch((1, 13), (1, 14))
    operators = "linalg.lstsq,as_strided_scatter,sgn,*_loss,*empty*"
    result = sleuth.hunt("--ops", operators, "--dtypes", "float", "--no-edges")
    assert [(hit["call"]["op"], hit["call"]["mode"], hit["kind"]) for hit in result.json["hits"]] == [
        ("as_strided_scatter", "backward", "uninitialized"), ("linalg.lstsq", "forward", "uninitialized")]
    assert result.json["hits"][0]["call"]["arguments"].startswith("(<1x2>, <1x1>, ")
    assert cell_of(result, "linalg.lstsq.grad_oriented")["hits"] == ["linalg_lstsq-uninitialized"]
    spared = [cell for cell in result.json["cells"] if cell["op"] == "sgn" or cell["op"].endswith("_loss")]
    assert len(spared) > 10 and {cell["state"] for cell in spared} == {"quiet"}
    assert {"op": "empty_like", "reason": "its result is documented as uninitialized"} in result.json["left_out"]
    for hit in result.json["hits"]:
        assert re.findall(r"import \w+", hit["script"]) == ["import torch"] and hit["script"].count("\n") < 12
        assert "depend" in sleuth.run(f"hunt-1/{hit['name']}.py").reason


def test_edge_cases_respect_what_an_operator_may_read(any_sleuth):
    """`as_strided` addresses the gaps of a view, and `addcmul` and `softplus` have no `beta` to ignore an input by."""
    any_sleuth.needs_torch((1, 11))
    result = any_sleuth.hunt("--ops", "as_strided,addcmul,nn.functional.softplus,sgn", "--dtypes", "float32")
    assert (result.status, result.verdict) == (0, "nothing-found"), result
    assert min(cell["tested"] for cell in result.json["cells"]) > 20


def test_every_mode_of_a_shipped_sample_is_tried(any_sleuth):
    any_sleuth.needs_torch()
    result = any_sleuth.hunt("--ops", "sin", "--dtypes", "int64,float64", "--no-edges")
    integers, floats = (cell["tested"] for cell in result.json["cells"])
    assert integers > 0 and floats == integers * 3 // 2  # Forward and `out=`; and backward.
