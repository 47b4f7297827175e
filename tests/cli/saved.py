"""Helpers for the tests of saved tensors."""
import json
import struct


def compare(sleuth, *words):
    report = sleuth.temporary.with_suffix(".json")
    report.unlink(missing_ok=True)
    return sleuth.command("compare", *map(str, words), "--json", str(report), report=report)


def differing(result):
    """Name to the indices that differ, for each tensor that has some."""
    found = {name: result.elements(name).get("differs") for name in result.names}
    return {name: indices for name, indices in found.items() if indices}


def flagged(result, flag):
    return [capture["name"] for capture in result.json["captures"] if any(each[flag] for each in capture["findings"])]


def safetensors(tensors):
    """The file's bytes, for names mapped to the format's dtype and an array."""
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, (dtype, array) in tensors.items():
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    text = json.dumps(header).encode() + b"  "
    return struct.pack("<Q", len(text)) + text + data
