"""Which imports of a script may happen before it starts."""
import ast

import pytest

from _tensorsleuth.survey.imports import Survey


def survey_of(source):
    survey = Survey()
    survey.read(ast.parse(source))
    return survey


@pytest.mark.parametrize("first, preimported", [
    ("'Text.'\nSIZE = 3", True),
    ("def f():\n    os.environ['A'] = '1'", True),
    ("log = logging.getLogger(__name__)", True),
    ("os.environ['A'] = '1'", False),
    ("sys.path.append('.')", False),
    ("@register\ndef f(): pass", False),
    ("def f(seed=draw()): pass", False),
])
def test_nothing_is_imported_early_after_a_statement_that_could_affect_it(first, preimported):
    assert survey_of(first + "\nimport numpy.linalg").preimports == ["numpy"] * preimported


def test_the_users_modules_are_followed(tmp_path, monkeypatch):
    (tmp_path / "own_model.py").write_text("import numpy, no_such_module\nnames = {1}")
    monkeypatch.syspath_prepend(tmp_path)
    survey = survey_of("import tensorsleuth, own_model")
    assert (survey.preimports, survey.missing, "set" in survey.words) == (["numpy"], ["no_such_module"], True)


@pytest.mark.parametrize("source, makes_set", [("a.keys() & b", True), ("{x for x in a}", True), ("{1: 2}", False)])
def test_sets_are_noticed(source, makes_set):
    assert ("set" in survey_of(source).words) == makes_set
