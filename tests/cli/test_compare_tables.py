"""`tensorsleuth compare` on CSV files, and on what `numpy.savetxt` writes."""
import pytest

from saved import compare, differing, flagged

np = pytest.importorskip("numpy")

PLAIN = "step,loss,note\n1,0.5,warm\n2,1234.25,\"a, b\"\n3,,done\n"
SAVED_OTHERWISE = {
    "decimal commas": "step;loss;note\n1;0,5;warm\n2;1234,25;a, b\n3;;done\n",
    "thousands": "step;loss;note\n1;0,50;warm\n2;1.234,25;a, b\n3;NA;done",
    "tabs": "step\tloss\tnote\n1\t5e-1\twarm\n2\t1,234.25\ta, b\n3\tnan\tdone\n",
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "title and empty rows": "Run 7,,\n,,\n" + PLAIN.replace("warm\n", "warm\n\n") + ",,\n",
    "pandas' index": ",note,step,loss\n0,warm,1,0.5\n1,\"a, b\",2,1234.25\n2,done,3,\n",
}


def compare_texts(sleuth, *texts):
    for number, text in enumerate(texts):
        (sleuth.folder / f"{number}.csv").write_bytes(text.encode())
    return compare(sleuth, *(f"{number}.csv" for number in range(len(texts))))


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_a_table_is_the_same_however_it_was_saved(sleuth, form):
    text = SAVED_OTHERWISE[form]
    result = compare_texts(sleuth, PLAIN, text)
    assert (result.status, result.names) == (0, ["step", "loss", "note"]) and "same bits" not in result.reason, result
    changed = text.replace("25", "75").replace("done", "stopped")
    assert differing(compare_texts(sleuth, PLAIN, changed)) == {"loss": [1], "note": [2]}


@pytest.mark.parametrize("one, other", [
    ("0.5\n1.5\n", "0.54\n1.5\n"),
    ("0.1234\n0.5678\n", "0.12341\n0.5678\n"),
    ("0.3\n", "0.30000000000000004\n"),
    ("loss\n0,05\n0,5\n", "loss\n0,5\n0,5\n"),
    ("9007199254740993,0.5\n", "9007199254740992,0.5\n"),
    ("# loss 0.5\n1 2\n", "# loss 0.7\n1 2\n"),
    ("a,b\n1,2\n,\n3,4\n", "a,b\n1,2\n3,4\n,\n"),
    ("step,loss\n1,\"tensor([1., 2.])\"\n", "step,loss\n2,\"tensor([1., 2.])\"\n"),
])
def test_small_differences_are_not_explained_away(sleuth, one, other):
    assert (result := compare_texts(sleuth, one, other)).status == 1, result


@pytest.mark.parametrize("options", [
    {}, {"fmt": "%.3f", "delimiter": ","}, {"fmt": "%12.5g", "header": "shape [4, 3]"},
    {"delimiter": ";", "header": "x;y;z", "comments": ""},
], ids=["default", "rounded", "aligned", "header"])
def test_savetxt_agrees_with_the_array_as_far_as_its_digits_go(sleuth, options):
    array = np.random.default_rng(0).normal(size=(4, 3)).astype("f4")
    np.save(sleuth.folder / "array", array)
    np.savetxt(sleuth.folder / "same.txt", array, **options)
    array[2, 1] += 0.002
    np.savetxt(sleuth.folder / "other.txt", array)
    assert (result := compare(sleuth, "array.npy", "same.txt")).status == 0, result
    assert differing(compare(sleuth, "same.txt", "other.txt")) == {"array": [7]}


def test_a_table_has_no_dtype_and_no_axes_of_length_one(sleuth):
    values = np.array([[0.1, 1 / 3]], "f4")
    np.save(sleuth.folder / "single", values)
    np.save(sleuth.folder / "next", np.nextafter(values, 1, dtype="f4"))
    np.save(sleuth.folder / "longer", np.ones(3))
    sleuth.write("shortest.csv", "0.1\n0.33333334\n")
    assert compare(sleuth, "shortest.csv", "single.npy").status == 0
    assert differing(compare(sleuth, "shortest.csv", "next.npy")) == {"array": [0, 1]}
    assert flagged(compare(sleuth, "shortest.csv", "longer.npy"), "reshaped") == ["array"]


def test_complex_numbers_and_tables_in_folders(sleuth):
    for name, last in (("a", 1), ("b", 2)):
        sleuth.write(f"{name}/metrics.csv", f"epoch,loss\n0,0.5\n1,0.{last}\n")
        sleuth.write(f"{name}/ragged.csv", "1,2\n3\n4,5\n")
        np.savetxt(sleuth.folder / name / "wave.txt", [1 - 2j, 1e-5 + last * 1j])
    assert differing(compare(sleuth, "a", "b")) == {"metrics/loss": [1], "wave": [1]}


def test_a_comma_that_could_mean_two_things_gets_a_note(sleuth):
    result = compare_texts(sleuth, "a;b\n1,250;2\n", "a,b\n1.25,2\n")
    assert result.status == 0 and "`1,250` on line 2" in result.notes, result
