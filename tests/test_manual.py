"""The `shipgen` commands that the manual shows are run, page by page, and its links followed."""

import re
import shlex
from pathlib import Path

import pytest

import shipgen_core as core
from shipgen_core.files import cad

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The long commands run in miniature: the last of an option wins.
SMALLER = {
    "generate": "--count 2",
    "dataset": "--count 120",
    "train": "--preset tiny",
    "cloud family": "--count 8",
    "cloud train": "--effort 0.003 --workers 1",
    "improve": "--count 6 --rounds 1 --workers 1",
    "cfd": "--preset quick",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [line.removeprefix("shipgen ") for line in lines if line.startswith("shipgen ")]


@pytest.mark.skipif(not cad.available(), reason="cadquery is not installed")
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands(page, shipgen, ship, hull, tmp_path, request):
    if any(line.startswith("cfd") for line in commands(page)):
        request.getfixturevalue("foam")
    core.export("my-hull.stl", ship)
    core.export("other-hull.stl", hull(LOA=100))
    core.export("scan.ply", ship, points=2500)
    if "fit/hulls.csv" in page.read_text(encoding="utf-8") and page.name != "importing.md":
        core.write_hulls("fit/hulls.csv", ship)
    for brief in blocks(page, "toml"):
        Path("ferry.toml").write_text(brief, encoding="utf-8")
    for line in commands(page):
        smaller = [more for name, more in SMALLER.items() if line.startswith(name)]
        status, _, error = shipgen(*shlex.split(line, comments=True), *" ".join(smaller).split())
        assert status == 0, f"{line}: {error}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link
