"""Offsets, point lists and briefs, as people save and type them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import shipgen_core as shipgen
from shipgen_core.files.points import parse_points

X, Z = np.linspace(0, 40, 11), np.linspace(0, 3, 7)
WIGLEY = 2 * np.outer(1 - (X / 20 - 1) ** 2, 1 - (1 - Z / 3) ** 2)
styles = st.tuples(
    st.sampled_from(",;\t "), st.booleans(), st.sampled_from(["", "Hull 12, rev. 3\n\n"])
)


def written(rows, separator, comma, title):
    text = "\n".join("|".join(map(str, row)) for row in rows)
    text = text.replace(".", ",") if comma and separator != "," else text
    return title + text.replace("|", separator) + "\n\n"


@given(style=styles, header=st.sampled_from([None, "XYZ", "zxy"]), seed=st.integers(0, 99))
def test_point_lists(style, header, seed):
    points = np.random.default_rng(seed).normal(0, 9, (30, 3)).round(3)
    order = ["xyz".index(axis) for axis in (header or "xyz").lower()]
    rows = [list(header)] * bool(header) + points[:, order].tolist() if header else points.tolist()
    assert parse_points(written(rows, *style).splitlines())[0] == approx(points)


@given(style=styles, layout=st.sampled_from(["stations", "waterlines", "points"]))
def test_offsets_in_any_layout(tmp_path_factory, style, layout):
    rows = [["x", *Z], *np.column_stack([X, WIGLEY])]
    if layout == "waterlines":
        rows = list(zip(*rows, strict=True))
    elif layout == "points":
        rows = [
            list("xyz"),
            *(
                [x, y, z]
                for x, ys in zip(X, WIGLEY, strict=True)
                for y, z in zip(ys, Z, strict=True)
            ),
        ]
    path = tmp_path_factory.mktemp("offsets") / "table.csv"
    path.write_text(written(rows, *style))
    (e,) = shipgen.evaluate(shipgen.read_shape(path), draft=3, speeds=[1])
    assert e.volume == approx(4 / 9 * 40 * 4 * 3, rel=0.002)


def test_our_offsets_are_exact_and_read_back(ship, tmp_path):
    shipgen.export(tmp_path / "a.csv", ship)
    table = np.nan_to_num(np.genfromtxt(tmp_path / "a.csv", delimiter=","))
    exact = shipgen.offsets(ship, table[2:-1, :1], table[:1, 2:] - 1e-9)
    assert table[2:-1, 2:] == approx(exact, abs=0.02)
    (found,), (wanted,) = (
        shipgen.evaluate(shipgen.read_shape(tmp_path / "a.csv"), draft=5),
        shipgen.evaluate(ship),
    )
    assert (found.volume, found.km) == approx((wanted.volume, wanted.km), rel=0.003)


@given(text=st.text('0123456789,;. -xyz\n\t"e', max_size=120))
def test_noise_is_refused_with_a_message(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("noise") / "a.csv"
    path.write_text(text)
    for read in (shipgen.read_shape, shipgen.fit, shipgen.read_brief):
        try:
            assert read(path) == {}  # only a blank brief is valid
        except shipgen.ShipGenError as error:
            assert str(error).startswith(str(path))


def test_brief_file(ship, tmp_path):
    shipgen.write_hulls(tmp_path / "old.csv", [ship, ship])
    path = tmp_path / "brief.toml"
    lines = (
        'Preset = "Ferry"',
        "Length = 65",
        'speed = [12, "8 m/s"]',
        'Bow-Bulb = "no"',
        'like = "old.csv:1"',
    )
    path.write_text("\ufeff" + "\r\n".join([*lines, "[fix]", "beta = 4"]), encoding="utf-8")
    brief = shipgen.read_brief(path)
    assert (brief["length"], brief["beam"], brief["volume"]) == approx((65, 11, 1100))
    assert brief["speed"] == approx([12 * shipgen.KNOT, 8]) and brief["like"] == approx(ship)
    assert (brief["bow_bulb"], brief["fix"]) == (False, {"Beta": 4})
    for text, words in (
        ("lenght = 3", "did you mean length"),
        ("beam = 3,5", "not TOML"),
        ("format = 2", "format 2"),
        ('beam = "wide"', "beam must be"),
    ):
        path.write_text(text)
        with pytest.raises(shipgen.ShipGenError, match=words):
            shipgen.read_brief(path)
