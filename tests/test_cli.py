import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
import trimesh
from pytest import approx

import shipgen_core
from shipgen_core.files import results
from shipgen_core.forms.shipd.parameters import NAMES

QUICK = ("generate", "--count", 2, "--seed", 3, "--steps", 16)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


@pytest.fixture
def file(hull, tmp_path):
    """A fair hull, an infeasible one, one with text in it, and another fair one."""
    path = tmp_path / "my hulls é.csv"
    shipgen_core.write_hulls(path, [hull(), hull(Lb=0.9), hull(Bd=0.77), hull(LOA=20)])
    path.write_text(path.read_text().replace("0.77", "wide"))
    return path


def test_generate_writes_matching_table_meshes_and_report(shipgen):
    status, out, err = shipgen(*QUICK, "--length", 30, "--speed", 10)
    assert (status, err) == (0, "") and "drag N" in out
    assert set(contents("hulls")) == {"hulls.csv", "hull-000.stl", "hull-001.stl", "report.html"}
    rows = list(csv.DictReader(Path("hulls/hulls.csv").read_text().splitlines()))
    assert tuple(rows[0])[:45] == NAMES and len(rows) == 2
    evaluations = json.loads(shipgen("evaluate", "hulls/hulls.csv", "--speed", 10, "--json")[1])
    for number, (row, evaluation) in enumerate(zip(rows, evaluations, strict=True)):
        assert float(row["volume"]) == approx(evaluation["volume"])
        assert float(row["total"]) == approx(evaluation["resistance"][0]["total"], rel=1e-3)
        extents = trimesh.load(f"hulls/hull-{number:03d}.stl").extents
        assert extents == approx([30, evaluation["beam"], evaluation["depth"]], rel=1e-3)
    page = Path("hulls/report.html").read_text(encoding="utf-8")
    assert [page.count(part) for part in ("data:image/png", "Body plan", "Drag curve")] == [2] * 3
    assert not re.search(r'(src|href)="(?!data:|#)|\bnan\b', re.sub('base64,[^"]*', "", page))


def test_earlier_results_are_replaced_only_when_asked(shipgen):
    shipgen(*QUICK, "--format", "obj")
    Path("hulls/notes.txt").write_text("mine")
    before = contents("hulls")
    status, _, err = shipgen(*QUICK, "--out", "hulls")
    assert status == 1 and "exists already" in err
    assert len(json.loads(shipgen(*QUICK, "--json")[1])) == 2
    assert contents("hulls") == before and contents("hulls-2")["hulls.csv"] == before["hulls.csv"]
    shipgen(*QUICK, "--out", "hulls", "--overwrite", "--raw")
    assert set(contents("hulls")) == {"hulls.csv", "notes.txt"}
    assert np.loadtxt("hulls/hulls.csv", delimiter=",", skiprows=1).shape == (2, 45)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError(28, "No space left on device")])
def test_a_run_that_stops_changes_nothing(shipgen, monkeypatch, failure):
    def fail(*_):
        raise failure

    shipgen(*QUICK, "--raw")
    before = contents("hulls")
    monkeypatch.setattr(results, "report", fail)
    status, _, err = shipgen(*QUICK, "--overwrite")
    assert status != 0 and len(err.splitlines()) == 1
    assert contents("hulls") == before


@pytest.mark.parametrize("kg", [[], ["--kg", "1"]])
def test_the_report_gives_verdicts_only_on_a_kg_of_the_brief(shipgen, kg):
    shipgen("generate", "--count", "1", "--seed", "1", "--length", "30", "--steps", "16", *kg)
    report = Path("hulls/report.html").read_text(encoding="utf-8")
    assert ("there is no verdict" in report) == (not kg)


def test_names_stay_text_in_the_report(tmp_path):
    name = "<script>'é"
    own = {"objectives": {name: lambda hulls: hulls[:, 3]}, "favour": {name: 1}}
    shipgen_core.save(shipgen_core.generate(1, seed=0, steps=16, **own), tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script>" not in page and "&lt;script&gt;&#x27;é" in page


def test_check_grades_every_row(shipgen, file):
    status, out, err = shipgen("check", file, "--json")
    records = json.loads(out)
    assert [record["fair"] for record in records] == [True, False, False, True]
    assert records[1]["violations"][0]["index"] == 0
    assert status == 1 and "row 2: column Bd holds 'wide'" in err
    assert "constraint 0: the bow and stern tapers" in shipgen("check", file)[1]


def test_evaluate_keeps_the_good_rows(shipgen, file):
    arguments = "--draft", 0.5, "--speed", 5, "2m/s", "--speed", "9km/h", "--scale", 2
    status, out, err = shipgen("evaluate", file, *arguments, "--water", "fresh", "--json")
    first, unsound, unreadable, last = json.loads(out)
    assert (first["volume"], last["volume"]) == approx((30, 120), rel=1e-3)
    assert first["displacement"] == approx(0.9991 * first["volume"])
    assert [point["speed"] for point in first["resistance"]] == approx([2.57222, 2, 2.5], rel=1e-5)
    assert "not sound" in unsound["error"] and "Bd" in unreadable["error"]
    assert status == 1 and len(err.splitlines()) == 2
    assert "volume 7.500 m³" in shipgen("evaluate", file)[1]


def test_export(shipgen, file):
    assert shipgen("export", file, "--row", 3, "big.ply")[0] == 0
    assert trimesh.load("big.ply").volume == approx(120, rel=1e-3)
    shipgen("export", file, "cloud.xyz", "--points", 50)
    shipgen("export", file, "cloud.ply", "--points", 50)
    assert trimesh.load("cloud.ply").vertices == approx(np.loadtxt("cloud.xyz"), abs=1e-5)
    assert "exists already" in shipgen("export", file, "big.ply")[2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("generate --favour drag=1", "unknown objective 'drag'"),
        ("generate --limit wave_drag", "--limit needs NAME=NUMBER"),
        ("generate --count many", "--count"),
        ("generate --gm -1", "gm must be"),
        ("generate --space wide", "space must be fair or shipd"),
        ("evaluate FILE --speed fast", "--speed"),
        ("evaluate FILE --draft nan", "draft must be"),
        ("evaluate missing.csv", "missing.csv"),
        ("export FILE --row 9 a.stl", "rows 0 to 3"),
        ("export FILE --row 1 a.stl", "row 1: the hull is not sound"),
        ("export FILE a.dwg", ".stl, .obj, .ply, .step"),
        ("train . --out model.npz", "not a data set"),
    ],
)
def test_bad_input_gets_one_message(shipgen, file, arguments, words):
    status, out, err = shipgen(*(file if word == "FILE" else word for word in arguments.split()))
    assert status != 0 and out == ""
    assert len(err.splitlines()) == 1 and words in err
    assert list(Path().iterdir()) == [Path(file.name)]
