"""Finding and naming the arrays inside a value."""
import collections
import types

import numpy as np
import pytest

from _tensorsleuth.capture import raw_bytes, walk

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
