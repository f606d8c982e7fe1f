"""Tables of offsets as naval architects and boatbuilders write them."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import shipgen_core as core
from shipgen_core.errors import ShipGenError, UnsettledSpacing, UnsettledUnits
from shipgen_core.files.lengths import parse_length, plain
from shipgen_core.files.offsets import read_offsets
from shipgen_core.files.points import read_points
from shipgen_core.reconstruct.reading import UNITS, Reading

FOOT = 0.3048
X, Z = np.linspace(0, 30, 11), np.linspace(0, 3, 7)
VOLUME = 4 / 9 * 30 * 4 * 3
NUMBERS = range(11)
HALVES = np.array([0, 0.5, *range(1, 10), 9.5, 10])


def wigley(x=X, z=Z):
    return 2 * np.outer(1 - (x / 15 - 1) ** 2, 1 - (1 - z.clip(max=3) / 3) ** 2)


def eighths(metres):
    sixteenths = round(metres / FOOT * 192)
    return f"{sixteenths // 192}-{sixteenths % 192 // 16}-{sixteenths % 16 // 2}" + "+" * (
        sixteenths % 2
    )


def grid(corner, stations=X, waterlines=Z, y=None, above=(), below=(), turned=False):
    y = wigley().round(4) if y is None else y
    rows = [[corner, *waterlines], *([s, *row] for s, row in zip(stations, y, strict=True))]
    rows = zip(*rows, strict=True) if turned else rows
    return [*([line] for line in above), *rows, *([line] for line in below)]


@pytest.fixture
def read(tmp_path):
    def read(rows, **options):
        path = tmp_path / "offsets.csv"
        path.write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
        file = read_offsets(path, Reading(**options))
        scale = UNITS[options.get("units") or file.units or "m"]
        solid = trimesh.Trimesh(scale * file.mesh.vertices, file.mesh.faces, process=False)
        assert solid.is_watertight and solid.is_winding_consistent
        solid.metadata["file"] = file
        return solid

    return read


WL = [f"WL{n}" for n in range(7)]
IN_FEET = {"stations": X / FOOT, "waterlines": Z / FOOT, "y": wigley() / FOOT}
SAME_HULL = {
    "lbp": grid("Station no.", NUMBERS, range(7), above=["LBP,30", "Waterline spacing,0.5"]),
    "one line": grid("St", NUMBERS, WL, above=["Lpp (m),30,B (m),4,WL spacing (m),0.5"]),
    "spacing": grid("Station", NUMBERS, above=["Hull 12", "Station spacing = 3.0 m"]),
    "apart": grid("Stn", NUMBERS, WL, below=["Stations 3 m apart; waterlines 500 mm apart"]),
    "frames": grid("Frame", [f"Fr.{5 * n - 5}" for n in NUMBERS], above=["Frame spacing 600 mm"]),
    "ordinates from 1": grid("Ordinate", range(1, 12), above=["Length B.P. 30 m"]),
    "half stations": grid(
        "Station",
        ["AP", "½", *range(1, 10), "9 1/2", "FP"],
        y=wigley(3 * HALVES),
        above=["L.B.P.: 30 m"],
    ),
    "distances under station": grid("Station (m)"),
    "distances as spaced": grid("Station", above=["Station spacing 3"]),
    "distance column": [
        ["Station", "Distance from AP (m)", *(f"{z} m WL" for z in Z), "Remarks"],
        *([n or "Transom", X[n], *wigley()[n], "faired" * (n == 4)] for n in NUMBERS),
    ],
    "distance row": [
        ["Station", *NUMBERS],
        ["x", *X],
        *([f"z={z}", *y] for z, y in zip(Z, wigley().T, strict=True)),
    ],
    "millimetre offsets": grid(
        "x (m)", X, [f"WL {z} m" for z in Z], 1000 * wigley(), ["Half-breadths in mm"]
    ),
    "millimetre waterlines": grid(
        "Station",
        NUMBERS,
        [f"WL {1000 * z:.0f}" for z in Z],
        1000 * wigley(),
        ["All dimensions in millimetres", "LBP 30 m"],
    ),
    "row of units": [grid("x", **IN_FEET)[0], ["ft"] * 8, *grid("x", **IN_FEET)[1:]],
    "footnote": grid("x", **IN_FEET, below=["Note: offsets are in decimal feet."]),
    "dimensions": grid("x", **IN_FEET, above=["All dimensions in feet"]),
    "units title": grid("x", **IN_FEET, above=["Units,ft"]),
    "name of a metric table": grid("x", above=["98 feet motor yacht"]),
    "name of a table in feet": grid("x", **IN_FEET, above=["A 98-foot schooner"]),
    "units in cells": grid(
        "x",
        y=[[f"{100 * y:.2f} cm" for y in row] for row in wigley()],
        above=["Stations and waterlines in m"],
    ),
    "eighths": grid(
        "Station",
        NUMBERS,
        map(eighths, Z),
        [list(map(eighths, row)) for row in wigley()],
        [f"Station spacing {eighths(3)}"],
    ),
    "base and design waterlines": grid(
        "x", X, ["BL", 0.5, 1, 1.5, 2, "DWL", 3], above=["Draught 2.5 m"]
    ),
    "turned": grid("WL \\ Station", NUMBERS, WL, above=["LBP 30", "WL spacing 0.5"], turned=True),
    "turned bare": grid("Station", NUMBERS, above=["LBP 30"], turned=True),
    "row of heights": [["x", *WL], ["Height (mm)", *(1000 * Z)], *grid("x")[1:], ["Offsets in m"]],
    "heights under numbers": [["Waterline", *range(7)], *grid("x")],
    "column of heights": [
        ["WL", "z", *(f"St {n}" for n in NUMBERS)],
        *([n, Z[n], *y] for n, y in enumerate(wigley().T)),
        ["LBP 30"],
    ],
    "distances last": [["Stn", *Z, "x"], *([n, *wigley()[n], X[n]] for n in NUMBERS)],
    "blank ends": grid(
        "",
        ["AP", *(f"St-{n}" for n in range(1, 10)), "FP"],
        y=[[], *wigley()[1:-1], []],
        above=["Lpp=30"],
    ),
    "frames abaft zero": grid("", [f"Fr{n - 2}" for n in NUMBERS], below=["Frames spaced at 3 m"]),
    "blank above the deck": grid("x", X, [*Z, 3.5]),
    "thousands": grid(
        "x (m)",
        y=[[f'"{1000 * y:,.0f}"' for y in row] for row in wigley()],
        above=["Half-breadths in mm", "Waterlines in m"],
    ),
    "exponents": grid("x", [f"{x:e}" for x in X], [f"{z:e}" for z in Z]),
    "columns reversed": [row[::-1] for row in grid("x", X, [f"WL {z}" for z in Z])],
    "distances second": [["Stn", "x", *Z], *([n, X[n], *wigley()[n]] for n in NUMBERS)],
    "a row for each offset": [
        ["LBP 30, WL spacing 0.5"],
        ["Station", "Waterline", "Half-breadth"],
        *([n, m, y] for (n, m), y in np.ndenumerate(wigley())),
    ],
    "margin": [["", *row] for row in grid("x", above=["Table of offsets"])],
    "two pages": grid("x", X[:6], y=wigley()[:6]) + grid("x", X[6:], y=wigley()[6:]),
}


@pytest.mark.parametrize("name", SAME_HULL)
def test_one_hull_written_many_ways(read, name):
    solid = read(SAME_HULL[name])
    assert solid.extents == approx([30, 4, 3], rel=0.001)
    assert solid.volume == approx(VOLUME, rel=0.003)


@pytest.mark.parametrize(
    ("rows", "error", "options"),
    [
        (grid("Station", NUMBERS), UnsettledSpacing, {"station_spacing": 3}),
        (grid("", NUMBERS), UnsettledSpacing, {"station_spacing": 3}),
        (grid("Station"), UnsettledSpacing, {"station_spacing": 1}),
        (grid("Station", NUMBERS, above=["LOA 32 m"]), UnsettledSpacing, {"station_spacing": 3}),
        (grid("", [f"Fr {6 * n}" for n in NUMBERS]), UnsettledSpacing, {"station_spacing": 0.5}),
        (grid("x", NUMBERS, above=["LBP 30"]), UnsettledUnits, {"station_spacing": 3}),
        (grid("x", X, WL), UnsettledSpacing, {"waterline_spacing": 0.5}),
        (
            grid("St", NUMBERS, range(7), above=["LBP 30"]),
            UnsettledSpacing,
            {"waterline_spacing": 0.5},
        ),
        (grid("x", X, [*Z[:-1], "Deck"]), UnsettledSpacing, {"deck_height": 3}),
        (grid("x", above=["Tender to the 200 ft yacht"]), UnsettledUnits, {"units": "m"}),
        (grid("x (m)", X, [f"{1000 * z} mm" for z in Z]), UnsettledUnits, {"units": "m"}),
    ],
)
def test_what_a_table_cannot_settle_is_asked(read, rows, error, options):
    with pytest.raises(error, match=f"--{next(iter(options)).replace('_', '-')}"):
        read(rows)
    assert read(rows, **options).volume == approx(VOLUME, rel=0.003)


@pytest.mark.parametrize(
    ("corner", "stations", "bow"),
    [
        ("Station", ["AP", *range(1, 10), "FP"], "x"),
        ("Station", ["0 (F.P.)", *range(1, 10), "10 (A.P.)"], "-x"),
        ("Distance aft of FP", X, "-x"),
        ("Station", NUMBERS, None),
    ],
)
def test_perpendiculars_settle_the_bow(read, corner, stations, bow):
    solid = read(grid(corner, stations, above=["LBP 30 m"]))
    assert solid.metadata["file"].bow == bow and solid.extents[0] == approx(30)


SHEER = 3.4 + 0.004 * (X - 15) ** 2


@pytest.mark.parametrize(
    "headings",
    [
        [["x", *Z, 4, "Deck half-breadth", "Deck height"]],
        [["x", *Z, 4, "Deck at side", ""], ["", *[""] * 8, "y", "z"]],
        [["", "Half-breadths", *[""] * 8, "Heights"], ["x", *Z, 4, "Sheer", "Sheer"]],
    ],
)
def test_a_deck_column_gives_the_sheer(read, headings):
    y = wigley(z=np.append(Z, 4))
    rows = [
        [x, *row[:-1], row[-1] if deck > 4 else "", row[-1], deck]
        for x, row, deck in zip(X, y, SHEER, strict=True)
    ]
    solid = read(headings + rows)
    assert solid.bounds[1, 2] == approx(SHEER.max())
    assert solid.volume == approx(VOLUME + 80 * (0.4 + 0.004 * 15**2 / 5), rel=0.003)


# A prism 16 ft long, with a V bottom and flared sides.
SKIFF_VOLUME = 16 * (2 * 0.5 + 4.5 * 1.75) * FOOT**3


def along(feet):
    return [eighths(feet * FOOT)] * 5


STATIONS = ["Station", "", *range(5)]
HEIGHTS = [["Sheer", *along(2.5)], ["Chine", *along(0.75)], ["Keel", *along(0.25)]]
BREADTHS = [["Sheer", *along(2.5)], ["Chine", *along(2)]]
GROUPED = [
    STATIONS,
    *(["Heights above base" * (n == 0), *row] for n, row in enumerate(HEIGHTS)),
    *(["Half-breadths" * (n == 0), *row] for n, row in enumerate(BREADTHS)),
]
SPACED = ["Stations spaced 4' 0\""]
SKIFFS = {
    "grouped": [SPACED, *GROUPED],
    "stations headed beside the names": [
        ["M.V. Skiff"],
        SPACED,
        ["", "Stations", *range(5)],
        *GROUPED[1:],
    ],
    "turned": [SPACED, *zip(*GROUPED, strict=True)],
    "captions": [
        SPACED,
        ["Station", *range(5)],
        ["HEIGHTS"],
        *HEIGHTS,
        ["HALF BREADTHS"],
        *BREADTHS,
    ],
    "two tables": [
        SPACED,
        ["Heights"],
        *zip(["Station", *range(5)], *HEIGHTS, strict=True),
        ["Half-breadths"],
        *zip(["Station", *range(5)], *BREADTHS, strict=True),
    ],
    "two tables across": [
        SPACED,
        ["Heights", *range(5)],
        *HEIGHTS,
        ["Half-breadths", *range(5)],
        *BREADTHS,
    ],
    "named in full": [
        ["Station", "Stem", 1, 2, 3, "Transom"],
        ["Distance", *(f"{4 * n}'" for n in range(5))],
        *([f"Height of {name}", *cells] for name, *cells in HEIGHTS),
        *([f"{name} half-breadth", *cells] for name, *cells in BREADTHS),
    ],
    "about the waterline": [
        SPACED,
        STATIONS,
        ["Heights above LWL", "Sheer", *along(1.5)],
        ["Heights below LWL", "Chine", *along(0.25)],
        ["", "Keel", *along(0.75)],
        *GROUPED[4:],
    ],
    "built upside down": [
        SPACED,
        STATIONS,
        ["Heights", "Sheer", *along(1)],
        ["", "Chine", *along(2.75)],
        ["", "Keel", *along(3.25)],
        *GROUPED[4:],
    ],
    "with waterlines and buttocks": [
        SPACED,
        *GROUPED[:4],
        ["", 'Buttock 12"', *along(0.5)],
        *GROUPED[4:],
        ["", 'WL 19 1/2"', *along(2.25)],
        ["Diagonals", "A", *along(1.9)],
        ["", "B", *along(1.2)],
    ],
}


@pytest.mark.parametrize("name", SKIFFS)
def test_named_lines_keep_a_chine_sharp(read, name):
    solid = read(SKIFFS[name])
    girth = np.hypot(2, 0.5) + np.hypot(0.5, 1.75) + 2.5
    assert solid.volume == approx(SKIFF_VOLUME, rel=1e-6)
    assert solid.area == approx(32 * girth * FOOT**2 + 2 * SKIFF_VOLUME / (16 * FOOT), rel=1e-6)


def test_a_flat_bottom_stays_flat(read):
    rows = [["x", "WL 0", "WL 0.5", "Keel height", "Deck height", "Deck half-breadth"]]
    assert read(rows + [[x, 2, 2, 0, 1, 2] for x in (0, 5, 10)]).volume == approx(40, rel=0.002)
    rows = [["x", "WL 0.5", "Chine z", "Chine y", "Sheer z", "Deck y"]]
    assert read(rows + [[x, 2, 0, 2, 1, 2] for x in (0, 5, 10)]).volume == approx(40)


def test_the_manuals_tables(read):
    page = Path(__file__).parents[1] / "docs" / "formats.md"
    lengths = [read([[text]]).extents[0] for text in page.read_text("utf-8").split("```")[1::2]]
    assert lengths == approx([10, 11.5 * FOOT])


def test_a_round_bilge_with_a_rockered_keel(read):
    """Half an ellipsoid's middle: 10 m long, of radius 1 m, with its axis at the sheer."""
    x = np.linspace(-4.5, 4.5, 10)
    radius = np.sqrt(1 - (x / 5) ** 2)

    def across(offset):
        return [np.sqrt(r * r - offset**2) if r > offset else None for r in radius]

    rows = [["x", "", *x], ["Heights", "Sheer", *[1] * 10], ["", "Keel", *(1 - radius)]]
    for y in (0.25, 0.5, 0.75):
        rows.append(["", f"Butt {y}", *("" if v is None else 1 - v for v in across(y))])
    rows.append(["Half-breadths", "Sheer", *radius])
    for z in (0.25, 0.5, 0.75):
        rows.append(["", f"WL {z}", *(v or "-" for v in across(1 - z))])
    assert read(rows).volume == approx(np.pi / 2 * (9 - 2 * 4.5**3 / 75), rel=0.005)


@pytest.mark.parametrize(("sides", "centre"), [((1, -1), 2), ((1, -1), -7), ((1,), 5), ((-1,), 2)])
def test_points_about_any_centre_plane(read, sides, centre):
    rows = [
        [x, centre + side * y, z]
        for x, ys in zip(X, wigley(), strict=True)
        for y, z in zip(ys, Z, strict=True)
        for side in sides
    ]
    assert read([list("xyz"), *rows]).volume == approx(VOLUME, rel=0.003)


@pytest.mark.parametrize(
    ("text", "inches"),
    [
        ("3-4-5", 40.625),
        ("3-4-5+", 40.6875),
        ("3-4-5-", 40.5625),
        ("-0-2-4", -2.5),
        ("3.4.5", 40.625),
        ("3'-4 1/2\"", 40.5),
        ("3 ft 4 in", 40),
        ("4¾″", 4.75),
    ],
)
def test_feet_and_inches(text, inches):
    assert parse_length(plain(text)).to("in") == approx(inches)


@pytest.mark.parametrize("text", ["3-12-0", "3-4-8", "2000-01-06", "1/0", "1e999", "1.234.567"])
def test_what_is_no_length(text):
    assert parse_length(text) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,0,1,2\n0,1,1,1\n5,1,wide,1\n9,1,1,1", "'wide'"),
        ("x,0,1,2\n0,1,1,1\n5,?,bad,1\n9,1,1,1\n12,1,1,1", "not a number"),
        ("x,0,1,2\n0,1,1,1\n9,1,1,1\n9,1,1,1\n12,1,1,1", "twice"),
        ("2,1,2,3\n5,1,2,4\n9,1,2,3\n12,1,2,3", "not a header"),
        ("x,0,1,1\n0,1,1,1\n5,1,1,1\n9,1,1,1", "twice"),
        ("x,0,1,2\n0,1,1,1\nmid,1,1,1\n9,1,1,1\n12,1,1,1", "no position"),
        ("x 0 1 2\n0    1 1\n5 1 1 1\n9 1 1 1", "dash"),
        ("x,0,1,2\n0,900,900,900\n5,900,900,900\n9,900,900,900", "--units"),
    ],
)
def test_faults_are_named(read, text, words):
    with pytest.raises(ShipGenError, match=words):
        read([[text]])


CELLS = [
    "",
    "x",
    "Station",
    "WL1",
    "AP",
    "FP",
    "Heights",
    "sheer",
    "keel",
    "deck",
    "butt 1",
    "1-2-3",
]


@given(rows=st.lists(st.lists(st.sampled_from([*CELLS, *"0012359"]), max_size=6), max_size=7))
def test_any_table_is_read_or_refused(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("any") / "a.csv"
    path.write_text("\n".join(map(",".join, rows)))
    try:
        assert np.isfinite(read_offsets(path, Reading(station_spacing=9)).mesh.vertices).all()
    except ShipGenError as error:
        assert error.cause


def save_as_excel(path, rows):
    if path.suffix == ".txt":
        text = "\r\n".join("\t".join(map(str, row)) for row in rows)
        path.write_bytes(text.encode("utf-16"))
        return
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet", 2026])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([None, *row])
    book.save(path)


@pytest.mark.parametrize("name", ["a.xlsx", "a.txt"])
def test_excels_own_saves(ship, tmp_path, name):
    path = tmp_path / name
    save_as_excel(path, grid("Station", NUMBERS, above=["Rumpf Ø, LBP 30 m"]))
    assert read_offsets(path, Reading()).mesh.volume == approx(VOLUME, rel=0.003)
    save_as_excel(path, [list(core.COLUMN), ship.tolist()])
    assert core.read_hulls(path)[0] == approx(ship)
    points = np.random.default_rng(0).random((9, 3))
    save_as_excel(path, [["X (mm)", "Y (mm)", "Z (mm)"], *points.tolist()])
    assert read_points(path) == (approx(points), "mm")


def test_a_files_name_does_not_decide_how_it_is_read(shipgen, tmp_path):
    text = "\n".join(",".join(map(str, row)) for row in grid("Station", NUMBERS))
    (tmp_path / "comma-delimited.csv").write_text(text)
    command = "evaluate", "comma-delimited.csv", "--draft", 2, "--quick"
    assert "--station-spacing" in shipgen(*command)[2]
    assert shipgen(*command, "--station-spacing", 3)[0] == 0
