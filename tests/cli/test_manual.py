"""The examples of the README and the guide give what they show, and the manual's links lead somewhere."""
import re
import shutil
import subprocess

import pytest

from conftest import BINARY, ROOT, has_module

DOCS = ROOT / "docs"
GUIDE = [page for page in sorted(DOCS.glob("guide/*.md")) if "```console" in page.read_text()]


def shows(output, shown):
    """In `shown`, `...` stands for any text. Longer rows of dots, as in a timeline, stand for themselves."""
    pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|(?<![.\w])\.\.\.(?![.\w])", shown)))
    return re.fullmatch(pattern, re.sub(r"(?m) +$", "", output), re.S)


def test_the_readme_s_example_gives_the_output_shown(sleuth):
    sleuth.needs_torch((1, 13))
    script, shown = re.search(r"```python\n(.*?)```.*?```\n(.*?)```", (ROOT / "README.md").read_text(), re.S).groups()
    result = sleuth.script(script)
    assert shows(result.stdout, shown + "...\n"), result
    assert "OpenMP" in result.json["environment"]["facts"]["torch build"]


def apply(diff, script):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    assert old in script.read_text()
    script.write_text(script.read_text().replace(old, new))


@pytest.mark.parametrize("page", GUIDE, ids=lambda page: page.stem)
def test_the_guide_s_commands_give_the_output_shown(sleuth, page):
    text = page.read_text()
    if "import torch" in text:
        sleuth.needs_torch((1, 13), below=(2, 0))  # Other releases take other steps.
    if not has_module(sleuth.python, "numpy"):
        pytest.skip(f"{sleuth.python} has no numpy")
    environment = {"PATH": f"{BINARY.parent}:/usr/bin:/bin", "TMPDIR": str(sleuth.temporary),
                   "PYTHONPATH": str(ROOT / "python"), "PYTEST_PLUGINS": "pytest_tensorsleuth",
                   "PYTHONDONTWRITEBYTECODE": "1"}
    for name, kind, block in re.findall(r"(?sm)\]\(examples/(.*?)\)|^```(\w*)\n(.*?)^```", text):
        if name:
            script = sleuth.folder / name
            shutil.copy(page.parent / "examples" / name, script)
        elif kind == "python":
            assert block == script.read_text()
        elif kind == "diff":
            apply(block, script)
        elif kind == "console":
            for command, shown in re.findall(r"(?sm)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block):
                done = subprocess.run(command, shell=True, cwd=sleuth.folder, env=environment, text=True,
                                      stdin=subprocess.DEVNULL, capture_output=True, timeout=900)
                assert shows(done.stdout, shown), f"{command}\n{done.stdout}{done.stderr}"


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_index_lists_every_page_once():
    listed = re.findall(r"(?m)^\| \[.+?\]\((.+?)\)", (DOCS / "README.md").read_text())
    assert sorted(["README.md", *listed]) == sorted(str(page.relative_to(DOCS)) for page in DOCS.rglob("*.md"))


def test_every_link_leads_somewhere_and_every_picture_and_script_has_one():
    broken, linked = [], set()
    for page in (ROOT / "README.md", *DOCS.rglob("*.md")):
        prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (path or page.name)
            linked.add(target.resolve())
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    assert {*DOCS.rglob("*.png"), *DOCS.rglob("*.py")} - linked == set()
