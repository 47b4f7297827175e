"""The README's example gives what the README says, and the manual's links lead somewhere."""
import re

from conftest import ROOT


def test_the_example_gives_the_output_shown(sleuth):
    sleuth.needs_torch((1, 13))
    script, shown = re.search(r"```python\n(.*?)```.*?```\n(.*?)```", (ROOT / "README.md").read_text(), re.S).groups()
    result = sleuth.script(script)
    assert re.match(".*".join(map(re.escape, shown.split("...\n"))), result.stdout, re.S), result
    assert "OpenMP" in result.json["environment"]["facts"]["torch build"]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_page_is_listed_and_every_link_leads_somewhere():
    readme, pages = ROOT / "README.md", sorted((ROOT / "docs").glob("*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []
    broken = []
    for page in (readme, *pages):
        prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (path or page.name)
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
