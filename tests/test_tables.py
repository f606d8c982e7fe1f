import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shipgen_core as shipgen
from shipgen_core.files import tables
from shipgen_core.forms.shipd.parameters import NAMES
from shipgen_core.forms.shipd.shipd_space import plain_draws

HULLS = plain_draws(3, np.random.default_rng(0))
ROWS = [[repr(value) for value in row] for row in HULLS.tolist()]


def write(folder, rows, separator=","):
    path = folder / "hulls.csv"
    path.write_text("\n".join(separator.join(row) for row in rows), encoding="utf-8")
    return path


@given(
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]),
    header=st.sampled_from([None, str, str.upper, '"{}"'.format]),
    title=st.sampled_from(["", "\ufeff", "Hull study, 2026; draft\n\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    first=st.sampled_from([0, 1]),
    trailing=st.booleans(),
)
def test_files_as_people_save_them(tmp_path_factory, marks, header, title, ending, first, trailing):
    separator, decimal = marks
    rows = [[cell.replace(".", decimal) for cell in row] for row in ROWS]
    rows = [list(map(header, NAMES)), *rows] if header else rows
    lines = [separator.join(row[first:]) + separator * trailing for row in rows]
    path = tmp_path_factory.mktemp("saved") / "hulls.csv"
    path.write_bytes((title + ending.join(lines)).encode())
    assert np.array_equal(shipgen.read_hulls(path), HULLS)


def test_columns_are_found_by_name(tmp_path):
    header = ["name", *(name.replace("_", " ") for name in NAMES[::-1])]
    rows = [header, ["", *"-" * 44, "m"], *(["Ægir", *row[::-1]] for row in ROWS), ["The end"]]
    assert np.array_equal(shipgen.read_hulls(write(tmp_path, rows)), HULLS)


@pytest.mark.parametrize("header", [[], [NAMES]])
@pytest.mark.parametrize("row", [0, 1])
@pytest.mark.parametrize(
    ("cells", "words"),
    [(["wide"], "Bd holds 'wide'"), (["NaN"], "Bd is nan"), ([""], "Bd holds"), ([], "44 columns")],
)
def test_one_bad_row_does_not_lose_the_rest(tmp_path, header, row, cells, words):
    rows = [list(cells) for cells in ROWS]
    rows[row][3:4] = cells
    table = tables.read_table(write(tmp_path, header + rows))
    assert list(table.errors) == [row] and words in table.errors[row]
    assert np.array_equal(np.delete(table.hulls, row, 0), np.delete(HULLS, row, 0))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "empty"),
        ([NAMES], "no rows"),
        ([row[:44] for row in ROWS], "44 columns instead of 45"),
        ([row[:40] for row in ROWS], "40 columns"),
        ([[name.replace("Beta", "Deadrise") for name in NAMES], *ROWS], "no column Beta"),
        ([["Length", *NAMES[1:]], *ROWS], "no column LOA"),
    ],
)
def test_unusable_files_name_the_cause(tmp_path, rows, words):
    with pytest.raises(shipgen.ShipGenError, match=words):
        tables.read_table(write(tmp_path, rows))


@given(
    noise=st.binary(max_size=40), at=st.integers(0, 2500), suffix=st.sampled_from(["csv", "npy"])
)
def test_damage_gives_a_table_or_a_message(tmp_path_factory, noise, at, suffix):
    folder = tmp_path_factory.mktemp("damaged")
    write(folder, [NAMES, *ROWS])
    np.save(folder / "hulls.npy", HULLS)
    path = folder / f"hulls.{suffix}"
    path.write_bytes(path.read_bytes()[:at] + noise + path.read_bytes()[at + 9 :])
    try:
        table = tables.read_table(path)
    except shipgen.ShipGenError as error:
        assert path.name in str(error)
    else:
        assert np.isfinite(np.delete(table.hulls, list(table.errors), 0)).all()


@pytest.mark.parametrize("stored", [HULLS, HULLS[:, 1:], HULLS[0]])
def test_npy(tmp_path, stored):
    np.save(tmp_path / "hulls.npy", stored)
    hulls = shipgen.read_hulls(tmp_path / "hulls.npy")
    assert np.array_equal(hulls, HULLS[: len(hulls)])


def test_pickles_are_refused(tmp_path):
    np.save(tmp_path / "hulls.npy", np.array([{"a": 1}]))
    with pytest.raises(shipgen.ShipGenError, match="not a whole .npy array of numbers"):
        shipgen.read_hulls(tmp_path / "hulls.npy")


def test_row_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(shipgen.ShipGenError, match="limit of 2 rows"):
        shipgen.read_hulls(write(tmp_path, ROWS))


def test_writing_is_exact_and_safe(tmp_path):
    path = tmp_path / "hulls.csv"
    shipgen.write_hulls(path, HULLS, {"=1+1": [1, 2, 3]})
    assert path.read_text().splitlines()[0].endswith(",'=1+1")
    with pytest.raises(shipgen.ShipGenError, match="exists already"):
        shipgen.write_hulls(path, HULLS[:1])
    assert np.array_equal(shipgen.read_hulls(path), HULLS)
