"""Answers that are the same in every run, and wrong."""
import pytest

from test_native_compile import run_source

PROBE = "import numpy as np\nfrom tensorsleuth import probe\n"


def probed(sleuth, lines, *options):
    return sleuth.script(PROBE + lines.replace("\n        ", "\n"), *options)


def test_a_steady_wrong_element_is_a_finding(sleuth):
    result = probed(sleuth, "probe('out', np.array([[1., 2.], [0., 4.]]), expected=[[1, 2], [3, 4]])")
    assert (result.status, result.verdict, result.elements("out")) == (1, "diverges", {"wrong": [2]}), result
    assert "[1, 0] is 0 and should be 3" in result.reason and "memcheck" not in result.stdout
    assert "wrong" in result.json["tested"]


def test_a_right_answer_is_said_to_be_right(sleuth):
    result = probed(sleuth, "probe('out', np.float32([0.1, np.nan]), expected=np.array([0.1, np.nan]))")
    assert result.status == 0 and "`out` matches its expected answer" in result.reason, result
    assert result.capture("out")["expected"] == {"dtype": "float64", "shape": [2], "rtol": 1.3e-6, "atol": 1e-5}


def test_tolerances_shapes_containers_and_repeats(sleuth):
    result = probed(sleuth, """
        probe('loose', np.array([1.0, 0.0]), expected=[1.05, 1e-8], rtol=0.1)
        probe('exact', np.array([1.0]), expected=[1 + 1e-12], rtol=0, atol=0)
        probe('half', np.float16([1.0]), expected=[1.0005])
        probe('big', np.array([2**60]), expected=[2**60 + 1])
        probe('count', np.array([10**9]), expected=[1e9 + 1])
        probe('shape', np.zeros(3), expected=0)
        probe('pair', {'a': np.ones(2), 'b': np.ones(2)}, expected={'a': np.ones(2), 'b': np.array([1, 2])})
        for turn in range(2):
            probe('turn', turn, expected=0)
        probe('complex', np.array([1j]), expected=[-1j])
    """)
    wrong = {name for name in result.names if "wrong" in result.elements(name)}
    assert wrong == {"exact", "big", "count", "shape", "pair['b']", "turn#2", "complex"}, result
    assert result.capture("shape")["findings"][0]["reshaped"]


def test_garbage_keeps_its_own_cause_beside_a_wrong_element(sleuth):
    result = probed(sleuth, """
        out = np.empty(3)
        out[:2] = 1, 5
        probe('out', out, expected=[1, 2, 3])
    """, "--no-origin")
    assert result.elements("out") == {"uninitialized": [2], "wrong": [1]} and "never written" in result.reason


def test_an_unseeded_result_is_held_against_the_answer_of_its_own_run(sleuth):
    result = probed(sleuth, """
        x = np.random.rand(2)
        probe('right', x * 2, expected=x + x)
        probe('wrong', x * 3, expected=x + x)
    """)
    assert result.status == 1 and set(result.elements("right")) == {"rng"}
    assert result.elements("wrong")["wrong"] == [0, 1]


@pytest.mark.parametrize("call", [
    "probe('out', np.ones(2), expected=None)",
    "probe('out', np.ones((2, 2)), expected=[[1, 1], [1]])",
    "probe('out', {'a': np.ones(2)}, expected={'b': np.ones(2)})",
    "probe('out', np.ones(2), rtol=0.1)",
    "probe('out', np.ones(2), expected=[1, 1], atol=-1)",
    "for turn in range(1001): probe('out', np.ones(1), **({'expected': [2]} if turn == 1000 else {}))"])
def test_an_answer_that_cannot_be_checked_never_passes(sleuth, call):
    assert probed(sleuth, call).status == 2


def test_torch_tensors(sleuth):
    sleuth.needs_torch()
    result = sleuth.script("""
        import torch
        from tensorsleuth import probe
        answer = torch.eye(2, requires_grad=True)
        answer.sum().backward()
        probe('dense', torch.eye(2).bfloat16() * 1.01, expected=answer)
        probe('sparse', torch.ones(2, 2).triu().to_sparse(), expected=answer)
    """)
    assert result.elements("dense") == {} and result.elements("sparse") == {"wrong": [1]}, result


def test_the_cpp_probe_takes_an_answer_in_every_form(sleuth):
    result = run_source(sleuth, """
        #include <tensorsleuth/probe.h>
        using tensorsleuth::expecting;
        int main() {
            const float got[2][2] = {{1, 2}, {3, 4.5}};
            const double right[] = {1, 2, 3, 4};
            tensorsleuth::probe("table", got, expecting(right, {2, 2}));
            tensorsleuth::probe("table", got[0], {2, 2}, expecting(right, {2, 2}).atol(0.5));
            tensorsleuth::probe("column", got[0], {2}, {2}, expecting(right, 2));
            tensorsleuth::probe("number", 7, expecting(7));
            tensorsleuth::probe("flat", got, expecting(right));
            tensorsleuth::probe("plain", 7);
        }
    """)
    assert result.names == ["table", "table#2", "column", "number", "flat", "plain"], result
    assert [result.elements(name).get("wrong") for name in result.names] == [[3], None, [1], None, [], None]
    assert (result.capture("table#2")["expected"]["atol"], "expected" in result.capture("plain")) == (0.5, False)


TWO_RESULTS = """
    import numpy as np
    scratch = np.empty(2)
    print("a:", np.array([1.0, 2.0]))
    print("sum(x=1):", np.array([3, 4]))
"""


@pytest.fixture
def files(sleuth):
    numpy = pytest.importorskip("numpy")
    numpy.save(sleuth.folder / "lone.npy", [3, 5])
    numpy.savez(sleuth.folder / "named.npz", a=[1.0, 2.1])
    numpy.savez(sleuth.folder / "typo.npz", a=[1.0, 2.0], b=[0])
    numpy.savez(sleuth.folder / "scratch.npz", scratch=[0.0, 0.0])
    sleuth.write("print.txt", "tensor([1.0000, 2.0000])")
    return sleuth


def test_answers_from_files_go_by_name(files):
    result = files.script(TWO_RESULTS, "--expected", "named.npz", "--expected", "sum(x=1)=lone.npy")
    assert (result.status, result.elements("a"), result.elements("sum(x=1)")) == (1, {"wrong": [1]}, {"wrong": [1]})
    assert files.script(TWO_RESULTS, "--expected", "named.npz", "--rtol", "0.1").status == 0


def test_a_lone_array_is_the_answer_to_a_lone_result(files):
    result = files.script("import numpy as np\nprint('out:', np.array([3, 4]))", "--expected", "lone.npy")
    assert result.elements("out") == {"wrong": [1]}


@pytest.mark.parametrize("file, words", [("typo.npz", "`b` matches no capture"), ("lone.npy", "NAME=FILE")])
def test_an_answer_without_a_capture_is_inconclusive(files, file, words):
    result = files.script(TWO_RESULTS, "--expected", file)
    assert result.status == 2 and words in result.reason, result


def test_garbage_counts_in_a_leftover_that_has_an_answer(files):
    result = files.script(TWO_RESULTS, "--expected", "scratch.npz")
    assert (result.status, result.elements("scratch")) == (1, {"uninitialized": [0, 1]})


def test_a_good_runs_case_serves_as_the_answer(files):
    files.script(TWO_RESULTS, "--save", "good.sleuth")
    result = files.script(TWO_RESULTS.replace("2.0", "2.5"), "--expected", "good.sleuth")
    assert (result.elements("a"), result.elements("sum(x=1)")) == ({"wrong": [1]}, {})


@pytest.mark.parametrize("options, complaint", [
    (["--expected", "gone.npy"], "gone.npy"),
    (["--expected", "a=print.txt"], "a print rounds its numbers"),
    (["--expected", "named.npz", "--expected", "typo.npz"], "`a` has one already"),
    (["--rtol", "0.1"], "goes with --expected"),
    (["--expected", "named.npz", "--atol", "nan"], "--atol")])
def test_a_file_that_cannot_serve_is_refused_before_any_run(files, options, complaint):
    result = files.script(TWO_RESULTS, *options)
    assert (result.status, result.stdout) == (2, "") and complaint in result.stderr, result


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_an_answer_in_a_worker_is_not_passed_over(sleuth, method):
    result = sleuth.script(f"""
        import multiprocessing
        from tensorsleuth import probe
        def work():
            probe("plain", 0.0)
            probe("part", 0.0, expected=1.0)
        if __name__ == "__main__":
            worker = multiprocessing.get_context({method!r}).Process(target=work)
            worker.start()
            worker.join()
            probe("whole", 1.0)
    """)
    assert (result.names, result.elements("part")) == (["whole", "plain", "part"], {"wrong": [0]}), result


def test_an_answer_that_is_lost_again_and_again_is_named_once(sleuth):
    result = probed(sleuth, "for _ in range(3): probe('x', np.ones(2), expected=object())")
    assert result.status == 2 and result.notes.count("the expected answer of x") == 1, result
