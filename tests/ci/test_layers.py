"""The linter of includes passes what the layers allow, and names what they do not."""
import subprocess
import sys
from pathlib import Path

import pytest

LINTER = Path(__file__).resolve().parents[2] / ".ci/layers.py"


def lint(root, source, header, spelling=None):
    for name, text in ((header, ""), (source, f'#include <vector>\n#include "{spelling or header}"\n')):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    done = subprocess.run([sys.executable, "-B", LINTER], cwd=root, capture_output=True, text=True)
    return done.returncode, done.stderr.strip()


@pytest.mark.parametrize("source, header", [
    ("core/engine/plan/a.cpp", "core/model/b.h"), ("core/formats/a.cpp", "core/casefile/b.h"), ("app/a.cpp", "ui/b.h"),
    ("core/guest/files/a.cpp", "core/guest/b.h"), ("core/model/a.h", "core/guest/heap/plan.h")])
def test_what_is_allowed(tmp_path, source, header):
    assert lint(tmp_path, source, header) == (0, "")


@pytest.mark.parametrize("layer, header", [
    ("core/model", "core/engine/b.h"), ("core/hunt", "ui/b.h"), ("ui", "app/b.h"), ("app", "tests/b.h"),
    ("core/guest", "core/base/b.h"), ("core/engine", "core/guest/heap/heap.h")])
def test_what_is_not(tmp_path, layer, header):
    assert lint(tmp_path, f"{layer}/a.h", header) == (1, f"{layer}/a.h: {layer} may not include {header}")


def test_a_relative_path_is_followed(tmp_path):
    assert lint(tmp_path, "core/base/a.cpp", "core/model/b.h", "../model/b.h") == (
        1, "core/base/a.cpp: core/base may not include core/model/b.h")


def test_a_new_folder_must_be_given_a_layer(tmp_path):
    assert lint(tmp_path, "core/new/a.cpp", "core/base/b.h") == (1, "core/new/a.cpp: its folder is in no layer")
