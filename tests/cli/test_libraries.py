"""Scripts on real libraries, from tests/libraries: each as it is, and with one bug planted. `-k NAME` picks one."""
import re
import runpy
import subprocess

import pytest
from conftest import OTHER_PYTHONS, ROOT, has_module, make_sleuth

FOLDER = ROOT / "tests/libraries"
BUGS, LINES = map(runpy.run_path(str(FOLDER / "planted.py")).get, ("BUGS", "LINES"))
LIBRARIES = (FOLDER / "requirements.txt").read_text().replace("scikit-learn", "sklearn").split()
FETCH = """
import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.txt", "model.safetensors"])
"""


def source_of(name):
    return (FOLDER / "scripts" / f"{name}.py").read_text()


def run_on_libraries(factory, name, source):
    python = next((each for each in OTHER_PYTHONS if all(has_module(each, library) for library in LIBRARIES)), None)
    if not python:
        pytest.skip("no interpreter in TENSORSLEUTH_TEST_PYTHONS has all of tests/libraries/requirements.txt")
    for model in re.findall(r'^MODEL = "(.*)"', source, re.MULTILINE):
        if subprocess.run([python, "-c", FETCH, model], capture_output=True).returncode != 0:
            pytest.skip(f"cannot download {model}")
    sleuth = make_sleuth(factory, python)
    sleuth.environment["HF_HUB_OFFLINE"] = "1"  # Else every run asks the hub for news.
    return sleuth.run(sleuth.write(f"{name}.py", source).name)


def causes_in(result):
    findings = result.json["findings"] + [each for capture in result.json["captures"] for each in capture["findings"]]
    return {finding["cause"] for finding in findings if not finding.get("rounding")}


def test_each_script_has_one_place_for_its_bug():
    places = {script.stem: source_of(script.stem).count(BUGS[script.stem][0]) for script in FOLDER.glob("scripts/*.py")}
    assert places == dict.fromkeys(BUGS, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", BUGS)
def test_healthy(tmp_path_factory, name):
    result = run_on_libraries(tmp_path_factory, name, source_of(name))
    assert result.status == 0 and causes_in(result) == set(), result


@pytest.mark.slow
@pytest.mark.parametrize("name", BUGS)
def test_planted(request, tmp_path_factory, name):
    if name == "jax_options":
        request.applymarker(pytest.mark.xfail(reason="under JAX objects move between equal runs, so it is unexplained"))
    old, new, cause = BUGS[name]
    result = run_on_libraries(tmp_path_factory, name, source_of(name).replace(old, new))
    assert result.json and causes_in(result) == {cause}, result
    assert result.culprits(cause) and set(result.culprits(cause)) <= LINES[name], result
