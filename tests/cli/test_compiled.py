"""Compiled code against eager. TorchScript runs everywhere; torch.compile needs the slow suite's torches."""
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, has_module

WITHOUT_TORCHSCRIPT = (2, 16)


def faults_of(result):
    return {group["cause"] for group in result.json["groups"] if not group.get("rounding")}


def culprit_of(result):
    """The stage, the line and whose fault it is."""
    assert result.status == 1 and faults_of(result) == {"compiled"}, result
    group = next(each for each in result.json["groups"] if "culprit" in each)
    return group["origin"]["stage"], group["culprit"]["line"], group["culprit"]["fault_in"]


def note_codes(result):
    return [note["code"] for note in result.json["coded_notes"]]


def assert_healthy(result):
    assert result.status == 0 and faults_of(result) == set(), result
    assert "compilation" in result.stdout.partition("\nVaried: ")[2].partition("\n")[0], result


@pytest.fixture
def compiler(any_sleuth):
    any_sleuth.needs_torch(least=(2, 5))
    any_sleuth.environment["CONDA_PREFIX"] = str(Path(any_sleuth.python).parents[1])  # conda's 2.6 compiles by it.
    return any_sleuth


# A backend with a known fault, so that the tests do not depend on which bugs a torch has.
FAULTY_BACKEND = """
import torch
class Backwards(torch.autograd.Function):
    forward = staticmethod(lambda context, x: x.tanh())
    backward = staticmethod(lambda context, gradient: gradient)
def tanh(x):
    return Backwards.apply(x)
def backend(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is torch.cumsum:
            node.target = torch.cumprod
        elif node.target is torch.tanh:
            node.target = tanh
        elif node.target is torch.clone:
            node.target = torch.Tensor.contiguous
    graph.recompile()
    return graph.forward
"""


def test_trace_freezes_a_branch(any_sleuth):
    any_sleuth.needs_torch(least=(1, 13), below=WITHOUT_TORCHSCRIPT)
    result = any_sleuth.script("""
        import torch
        def clip(x):
            y = x * 3
            if y.max() > 10:
                y = y.clamp(max=10)
            return y + 1
        traced = torch.jit.trace(clip, torch.ones(4))
        print("small", traced(torch.ones(4)))
        print("large", traced(torch.tensor([1.0, 2, 5, 7])))
    """)
    assert culprit_of(result) == ("torch.jit.trace", 5, "script")
    assert (result.elements("small"), result.elements("large")) == ({}, {"compiled": [2, 3]})


def test_trace_freezes_the_mode(sleuth):
    sleuth.needs_torch(least=(1, 13))
    result = sleuth.script("""
        import torch
        torch.manual_seed(0)
        net, x = torch.nn.BatchNorm1d(3), torch.randn(8, 3) + 4
        traced = torch.jit.trace(net, x)
        print("out", traced.eval()(x))
    """)
    assert culprit_of(result) == ("torch.jit.trace", 5, "script")


def test_scripted_module_keeps_its_own_state(any_sleuth):
    """Its mode and attributes are not the original's, and the script still gets an object that it can save."""
    any_sleuth.needs_torch(least=(1, 11), below=WITHOUT_TORCHSCRIPT)
    assert_healthy(any_sleuth.script("""
        import torch
        @torch.jit.script
        class Pair:
            def __init__(self, first: torch.Tensor):
                self.first = first
        class Net(torch.nn.Module):
            def __init__(self):
                super().__init__()
                self.norm, self.calls, self.scale = torch.nn.BatchNorm1d(3), 0, 1.0
            def forward(self, x):
                self.calls += 1
                return torch.sigmoid(self.norm(Pair(x).first)) * self.scale + self.calls
        torch.manual_seed(0)
        net, x = Net(), torch.randn(8, 3)
        scripted = torch.jit.script(net)
        print(scripted(x), net(x))
        scripted.scale = 2.0
        print(scripted.eval()(x), net(x), len(scripted.code) > 0)
    """))


def test_frozen_module_is_held_against_its_original_as_it_was_then(sleuth):
    sleuth.needs_torch(least=(1, 13), below=WITHOUT_TORCHSCRIPT)
    assert_healthy(sleuth.script("""
        import torch
        torch.manual_seed(0)
        net = torch.nn.Sequential(torch.nn.Conv2d(2, 3, 1), torch.nn.BatchNorm2d(3))
        frozen = torch.jit.optimize_for_inference(torch.jit.script(net))
        torch.nn.init.ones_(net[0].bias)
        print(frozen(torch.randn(4, 2, 2, 2)))
    """))


def test_trace_that_has_lost_its_dropout(sleuth):
    sleuth.needs_torch(least=(1, 13), below=WITHOUT_TORCHSCRIPT)
    result = sleuth.script("""
        import torch
        torch.manual_seed(0)
        traced = torch.jit.trace(torch.nn.Dropout().eval(), torch.ones(8))
        print(traced.train()(torch.ones(8)))
    """)
    assert culprit_of(result) == ("torch.jit.trace", 4, "script")


def test_code_that_means_to_differ_is_not_blamed(sleuth):
    sleuth.needs_torch(least=(1, 13), below=WITHOUT_TORCHSCRIPT)
    result = sleuth.script("""
        import torch
        def scale(x):
            return x * (2 if torch.jit.is_scripting() else 3)
        print(torch.jit.script(scale)(torch.ones(2)))
    """)
    assert result.verdict == "inconclusive" and "asks whether it is compiled" in result.reason, result


def test_script_without_compilation_claims_none(sleuth):
    result = sleuth.script("import torch\nunused = torch.jit.trace(torch.neg, torch.ones(1))\nprint(torch.ones(2))")
    assert result.verdict == "stable" and "compilation" not in result.stdout, result


def test_first_wrong_node(compiler):
    compiler.write("faulty.py", FAULTY_BACKEND)
    result = compiler.script("""
        import torch, faulty
        def running_mean(x):
            shifted = x.exp() + 1
            total = torch.cumsum(shifted, 0)
            return total / torch.arange(1, 5)
        print("mean", torch.compile(running_mean, backend=faulty.backend)(torch.linspace(0, 1, 4)))
    """)
    assert culprit_of(result) == ("the backend `backend`", 4, "library")
    assert result.elements("mean") == {"compiled": [1, 2, 3]}


def test_wrong_gradient_beside_dropout(compiler):
    compiler.write("faulty.py", FAULTY_BACKEND)
    result = compiler.script("""
        import torch, faulty
        torch.manual_seed(0)
        def loss(weight):
            kept = torch.nn.functional.dropout(weight * 2, 0.5)
            squashed = torch.tanh(kept)
            return squashed.square().sum()
        weight = torch.linspace(0.5, 1, 16, requires_grad=True)
        torch.compile(loss, backend=faulty.backend)(weight).backward()
        print("gradient", weight.grad)
    """)
    assert culprit_of(result)[1] == 5 and "the gradient of" in result.stdout
    assert "compiled-draws-otherwise" in note_codes(result)


def test_values_at_a_threshold_excuse_only_a_few_elements(compiler):
    """Each sum is 0 but for rounding in the first column, whose mask may fall either way."""
    compiler.write("faulty.py", FAULTY_BACKEND)
    result = compiler.script("""
        import torch, faulty
        torch.manual_seed(0)
        def is_large(x):
            total = torch.cumsum(x, 1) - x / 3 * 3
            return total > 0
        print("mask", torch.compile(is_large, backend=faulty.backend)(torch.rand(8, 500) / 2 + 0.1))
    """)
    assert culprit_of(result)[1] == 4


def test_result_that_shares_memory(compiler):
    compiler.write("faulty.py", FAULTY_BACKEND)
    source = """
        import torch, faulty
        def copy(x):
            return torch.clone(x)
        kept = torch.ones(3)
        copied = torch.compile(copy, backend=faulty.backend)(kept)
        {}
        print("kept", kept)
    """
    assert culprit_of(compiler.script(source.format("copied.zero_()")))[1] == 3
    assert_healthy(compiler.script(source.format("")))


def test_assertion_that_only_compiled_code_fails(compiler):
    compiler.write("faulty.py", FAULTY_BACKEND)
    result = compiler.script("""
        import torch, faulty
        def total(x):
            return torch.cumsum(x, 0)
        x = torch.arange(4.0)
        torch.testing.assert_close(torch.compile(total, backend=faulty.backend)(x), total(x))
    """)
    assert culprit_of(result)[1] == 3 and ("compiled", "outcome") in result.run_findings


def test_guard_that_misses_a_change(compiler):
    result = compiler.script("""
        import torch
        settings = {"scale": 2.0}
        @torch.compiler.assume_constant_result
        def scale():
            return settings["scale"]
        @torch.compile(backend="eager")
        def rescale(x):
            centred = x - x.mean()
            scaled = centred * scale()
            return scaled.relu()
        print("before", rescale(torch.arange(4.0)))
        settings["scale"] = 3.0
        print("after", rescale(torch.arange(4.0)))
    """)
    assert culprit_of(result)[:2] == ("Dynamo", 9)
    assert (result.elements("before"), result.elements("after")) == ({}, {"compiled": [2, 3]})


CUSTOM_OPERATOR = """
    import sys, torch
    library = torch.library.Library("mine", "DEF")
    library.define("double(Tensor x, Tensor%s out) -> ()" % ("(a!)" if sys.argv[1:] else ""))
    def double(x, out):
        out.copy_(2 * x)
    library.impl("double", double, "CPU")
    torch.library.register_fake("mine::double", lambda x, out: None)
    def forward(x):
        out = torch.zeros_like(x)
        torch.ops.mine.double(x, out)
        return out + 1
    print("out", torch.compile(forward)(torch.ones(3)))
"""


def test_untrue_schema_and_the_cache_of_its_twin(compiler):
    """The user's own cache holds the graph of the untrue form, under the key of the true one."""
    compiler.environment["TORCHINDUCTOR_CACHE_DIR"] = str(compiler.folder.with_suffix(".cache"))
    script = compiler.write("repro.py", CUSTOM_OPERATOR)
    subprocess.run([compiler.python, script], env=compiler.environment, check=True, capture_output=True)
    result = compiler.script(CUSTOM_OPERATOR)
    assert culprit_of(result) == ("operator", 10, "script") and "calls read-only" in result.stdout
    assert_healthy(compiler.script(CUSTOM_OPERATOR, "--", "true"))


def test_untrue_fake_kernel(compiler):
    result = compiler.script("""
        import torch
        @torch.library.custom_op("mine::flipped", mutates_args=())
        def flipped(x: torch.Tensor) -> torch.Tensor:
            return x.t().contiguous().t() * 2
        flipped.register_fake(lambda x: x.new_empty(x.shape))
        def forward(x):
            return flipped(x + 1).sin()
        print(torch.compile(forward)(torch.arange(6.0).view(2, 3)))
    """)
    assert culprit_of(result) == ("operator", 7, "script") and "fake kernel promises" in result.stdout


def test_unwritten_memory_in_a_kernel(compiler):
    result = compiler.script("""
        import torch
        def padded(x):
            doubled = (x @ x).sin()
            out = torch.empty(3, 2)
            out[:2] = doubled
            return out.cos()
        print("out", torch.compile(padded)(torch.ones(2, 2)))
    """)
    assert faults_of(result) == {"uninitialized"} and result.culprits("uninitialized") == [4], result
    assert result.elements("out") == {"uninitialized": [4, 5]}


def test_watching_says_that_it_ran_eagerly(compiler):
    result = compiler.script("""
        import torch
        def spread(x):
            centred = x - 2
            return centred.sqrt().sum()
        print(torch.compile(spread, backend="aot_eager", fullgraph=True)(torch.arange(4.0)))
    """)
    assert "repro.py:4" in result.reason and "watched-without-compilation" in note_codes(result), result


def test_script_that_needs_its_compiler(compiler):
    result = compiler.script("""
        import torch
        graphs = []
        torch.compile(torch.nn.ReLU(), backend=lambda graph, inputs: graphs.append(graph) or graph)(torch.ones(2))
        print(len(graphs[0].graph.nodes), torch.ones(2))
    """)
    assert result.verdict == "stable" and "eager-run-failed" in note_codes(result), result
    assert "compilation" in result.stdout.partition("\nNot varied: ")[2].partition("\n")[0]


@pytest.mark.parametrize("name, torches, capture, elements, line", [
    ("compiled-mirror", ((2, 6), (2, 15)), "mirrored", range(12, 24), 11),
    ("compiled-add-zero", ((2, 14), (2, 17)), "prices", range(4), 8)])
def test_real_bugs(compiler, name, torches, capture, elements, line):
    compiler.needs_torch(*torches)
    result = compiler.run(name)
    assert culprit_of(result) == ("Inductor", line, "library")
    assert result.elements(capture) == {"compiled": list(elements)}
    assert_healthy(compiler.run(name + "-fixed"))


def test_report_has_a_cut_out_that_needs_only_torch(compiler):
    compiler.needs_torch(least=(2, 6), below=(2, 15))
    compiler.script("""
        import torch
        torch.manual_seed(0)
        layer = torch.nn.Linear(40, 40)
        def forward(x, state):
            hidden = layer(x).relu().mean(0)
            torch._foreach_add_([state], [state.flip(0)])
            return state + hidden
        with torch.no_grad():
            print(torch.compile(forward)(torch.randn(8, 40), torch.randn(40, 40)))
    """, "-o", "bug.md")
    script = (compiler.folder / "bug.md").read_text().partition("```python\n")[2].partition("```")[0]
    assert "_foreach_add_" in script and "linear" not in script.lower(), script
    done = subprocess.run([compiler.python, compiler.write("cut_out.py", script)], env=compiler.environment,
                          capture_output=True, text=True)
    assert "Mismatched elements" in done.stderr, done.stderr


@pytest.mark.parametrize("script", sorted((ROOT / "tests/libraries/compiled").glob("*.py")), ids=lambda path: path.stem)
def test_healthy_model(compiler, script):
    if not all(has_module(compiler.python, library) for library in ("torchvision", "transformers", "lightning")):
        pytest.skip("needs the interpreter that has tests/libraries/requirements.txt")
    result = compiler.run(script)
    assert_healthy(result)
    assert script.stem == "compiled_optimizer" or "compiled-partly-checked" not in note_codes(result), result
