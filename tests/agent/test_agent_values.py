"""Finding and naming the arrays inside a value."""
import collections
import types

import numpy as np
import pytest

from _tensorsleuth.capture import frames, naming, plain_numbers, raw_bytes, walk

ARRAY = np.zeros(2)


def paths_in(value, into_objects=True):
    return [found.path for found in walk.Walk(into_objects).find("v", value)]


@pytest.mark.parametrize("value, paths", [
    ({"a": [0, ARRAY], (1, 2): ARRAY}, ["v['a'][1]", "v[(1, 2)]"]),
    ({0: 0, object(): ARRAY}, ["v[item 1]"]),
    (collections.namedtuple("Pair", "first second")(0, ARRAY), ["v.second"]),
    (np.zeros(1, [("x", "i1"), ("y", "f8")]), ["v['x']", "v['y']"]),
    ([[index] for index in range(2000)] + [[ARRAY]], ["v[2000][0]"]),
], ids=["containers", "a key with an address", "named tuple", "fields", "after many labels"])
def test_each_array_is_named_by_its_path(value, paths):
    assert paths_in(value) == paths


def test_attributes_count_only_where_they_are_asked_for():
    holder = types.SimpleNamespace(weights=ARRAY)
    holder.itself = holder
    assert (paths_in(holder), paths_in(holder, into_objects=False)) == (["v.weights"], [])


def test_what_is_nested_too_deep_is_an_omission(monkeypatch):
    omitted = []
    monkeypatch.setattr(walk.events, "omission", lambda name, *_: omitted.append(name))
    value = ARRAY
    for _ in range(walk.DEEPEST_PATH + 1):
        value = [value]
    assert (paths_in(value), omitted) == ([], ["v" + "[0]" * walk.DEEPEST_PATH])


def test_raw_bytes_tell_shapes_dtypes_and_signs_apart():
    arrays = [ARRAY, ARRAY.reshape(1, 2), ARRAY.view("int64"), -ARRAY]
    assert len({raw_bytes.read(array) for array in arrays} - {None}) == len(arrays)
    assert raw_bytes.read(np.zeros(2, object)) is None


def test_numbers_are_found_by_their_paths_and_lists_of_them_are_one():
    value = {"epoch": 3, "name": "a", "array": ARRAY, "curve": [[1, 2.5], [3, 4]], "ragged": [[1], [2, 3]], "none": []}
    assert [(found.path, found.value.shape) for found in plain_numbers.find("v", value)] == [
        ("v['epoch']", []), ("v['curve']", [2, 2]), ("v['ragged'][0]", [1]), ("v['ragged'][1]", [2])]


def test_the_search_for_numbers_ends_in_a_list_that_holds_itself():
    value = ["text"]
    value += [value, value]
    alone = []
    alone.append(alone)
    assert list(plain_numbers.find("v", [value, alone])) == []


@pytest.mark.parametrize("path, stem", [
    ("loss", "loss (number)"), ("loss.item()", "loss.item()"), ("float(a.sum())", "float(a.sum())"),
    ("float(a) * f(b)", "float(a) * f(b) (number)")])
def test_a_number_never_has_a_name_that_an_array_can(path, stem):
    assert naming.stem_of(walk.Found(path, None, kind="number")) == stem


def test_a_frame_is_taken_apart_into_columns_and_its_index():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([[1, "é" * 40 + "a", {2, 1}, 5], [None, "é" * 40 + "b", object(), 6]],
                             columns=["n", "text", 7, "n"], index=pandas.to_datetime(["2020-01-01", "2020-01-02"]))
    frame.isetitem(0, frame.iloc[:, 0].astype("Int64"))
    columns = {column.step: (column, array) for column, array in frames.columns_of(frame)}
    assert list(columns) == ["['n']", "['text']", "[7]", ".iloc[:, 3]", ".index"]
    assert columns["['n']"][1].tolist() == [1, None]
    assert columns["[7]"][1].tolist() == [b"{1, 2}", b"<object object>"]
    first, second = (cell.decode() for cell in columns["['text']"][1])
    assert first != second and first.startswith("'ééé")
    assert columns["[7]"][0].row_labels.tolist() == [b"'2020-01-01'", b"'2020-01-02'"]
