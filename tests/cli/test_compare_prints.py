"""`tensorsleuth compare` on pasted prints."""
import pytest

from saved import compare, differing, flagged

np = pytest.importorskip("numpy")


def compare_texts(sleuth, *texts):
    return compare(sleuth, *(sleuth.write(f"run{number}.txt", text).name for number, text in enumerate(texts)))


def test_unnamed_prints_pair_by_position(sleuth):
    page = "\n[7. 7.]\n<NDArray 2 @cpu(0)>\n\n[{}]\n<NDArray 3 @cpu(0)>\n"
    result = compare_texts(sleuth, *map(page.format, (
        "7. 0. 7.", "7.0000000e+00 3.1250214e+19 7.0000000e+00", "7.00000e+00 2.18934e-37 7.00000e+00")))
    assert (result.status, result.names, differing(result)) == (1, ["array 1", "array 2"], {"array 2": [1]}), result


def test_labels_pair_in_any_order(sleuth):
    result = compare_texts(sleuth, "x: tensor([1, 2])\ny: tensor([3, 4])\n", "y: tensor([3, 5])\r\nx: tensor([1, 2])")
    assert differing(result) == {"y": [1]}


@pytest.mark.parametrize("first, second, indices", [
    ("tensor([0.1235, 0.5000, 0.0000])", "tensor([1.2346e-01, 5.0000e-01, 4.5e+30])", [2]),
    ("tensor([0.1234, 0.0000])", "tensor([0.1235, -0.0000])", [0]),
    ("tensor([1., 2., 0.])", "tensor([1.3000, 2.0000, 0.0001])", [0, 2]),
    ("tensor([0.0000e+00, 1.0000e+09])", "tensor([1.4013e-45, 1.0000e+09])", [0]),
    ("[0.5 1.  2. ]", "[0.503 1.    2.   ]", [0]),
    ("[9007199254740993 1]", "[9007199254740992 1]", [0]),
    ("tensor([nan, inf, 1.+2.j])", "tensor([nan, -inf, 1.+3.j])", [1, 2]),
])
def test_elements_differ_where_rounding_cannot_explain_it(sleuth, first, second, indices):
    assert differing(compare_texts(sleuth, first, second)) == {"array 1": indices}


def test_garbage_that_changes_the_notation_is_the_only_difference(sleuth):
    random = np.random.default_rng(5)
    clean, dirty = [], []
    for dtype in ("float32", "float64", "complex64"):
        for scale in (1, 100, 1e4, 1e-3):
            for digits in (0, 2, 12):
                array = (random.uniform(1, 9, 12).round(digits) * scale).astype(dtype)
                clean.append(array.copy())
                array[3] = 10.0 ** random.integers(10, 30)
                dirty.append(array)
    names = [f"array {number + 1}" for number in range(len(clean))]
    np.savez(sleuth.folder / "clean", **dict(zip(names, clean)))
    for form in (str, repr):
        result = compare_texts(sleuth, *("\n".join(map(form, arrays)) for arrays in (clean, dirty)))
        assert differing(result) == {name: [3] for name in names}
        assert differing(compare(sleuth, "clean.npz", "run1.txt")) == {name: [3] for name in names}
        assert compare(sleuth, "clean.npz", "run0.txt").status == 0


def test_equal_prints_are_not_called_equal_bits(sleuth):
    result = compare_texts(sleuth, "tensor([0.1235])", "tensor([0.1235])")
    assert result.status == 0 and "does not prove equal bits" in result.reason


def test_files_of_bits_are_not_compared_through_a_print(sleuth):
    sleuth.write("print.txt", "tensor([0.1235])")
    np.save(sleuth.folder / "a", [0.12346])
    np.save(sleuth.folder / "b", [0.12347])
    assert list(differing(compare(sleuth, "print.txt", "a.npy", "b.npy")).values()) == [[0]]


def test_hidden_elements_are_not_called_equal(sleuth):
    array = np.arange(2000).reshape(40, 50)
    changed = array.copy()
    changed[20, 20] = 0
    result = compare_texts(sleuth, str(array), str(changed))
    assert (result.status, result.verdict) == (2, "inconclusive") and "ellipsis" in result.reason

    np.save(sleuth.folder / "changed", changed)
    assert "hides 1964 of its 2000 elements" in compare(sleuth, "run0.txt", "changed.npy").reason
    changed[39, 48] = 0
    np.save(sleuth.folder / "changed", changed)
    assert list(differing(compare(sleuth, "run0.txt", "changed.npy")).values()) == [[1998]]
    np.save(sleuth.folder / "flat", changed.ravel())
    assert flagged(compare(sleuth, "run0.txt", "flat.npy"), "reshaped")


def test_sparse_prints_differ_at_their_positions(sleuth):
    page = ("tensor(indices=tensor([[0, 2], [1, 0]]), values=tensor([3., {}]),\n"
            "       size=(3, 4), nnz=2, layout=torch.sparse_coo)")
    assert differing(compare_texts(sleuth, page.format("4."), page.format("5."))) == {"array 1": [8]}


@pytest.mark.parametrize("first, second", [("tensor([1., 2.])", "tensor([1, 2])"), ("[1 0]", "[ True False]")])
def test_a_print_without_a_dtype_still_shows_its_kind_of_number(sleuth, first, second):
    assert flagged(compare_texts(sleuth, first, second), "reshaped") == ["array 1"]
    assert compare(sleuth, "run0.txt", "run1.txt", "--atol", "0").status == 0


def test_agreement_that_needs_a_lowered_precision_is_not_trusted(sleuth):
    sleuth.write("print.txt", "[0.1 1.  2.5]")
    for values, status in (([0.1, 1, 2.5], 0), ([0.104, 1.004, 2.5], 2), ([0.11, 1, 2.5], 1)):
        np.save(sleuth.folder / "a", np.float32(values))
        assert compare(sleuth, "a.npy", "print.txt").status == status


def test_log_lines_whose_labels_differ_pair_by_position(sleuth):
    log = "step 1 loss={0}1 w=tensor([1, 2])\nstep 2 loss={0}2 w=tensor([3, {1}])\n"
    result = compare_texts(sleuth, log.format(0.5, 4), log.format(0.6, 5))
    assert list(differing(result).values()) == [[1]] and len(result.names) == 2, result
    assert "paired by position" in result.notes
