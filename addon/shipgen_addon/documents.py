"""The files that the panels read and write. A host's file dialog asks before it overwrites."""

from pathlib import Path

from shipgen_core.analysis.design_condition import DesignCondition
from shipgen_core.atomic import new_file
from shipgen_core.errors import ShipGenError
from shipgen_core.files.geometry import export
from shipgen_core.files.nets import nurbs_text
from shipgen_core.files.tables import read_table, write_hulls
from shipgen_core.forms.hulls import HullLike, nurbs
from shipgen_core.forms.shipd.checks import unsound
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.hull import Hull
from shipgen_core.report.page import page, section

from .results import Measured
from .settings import MOST_HULLS
from .surfaces import Conversion

DOCUMENTS = {"report": "html", "lines": "svg", "offsets": "csv"}


def load(path: Path) -> tuple[dict[int, Array], str]:
    """The sound hulls of a parameter file by row, and a note on any others."""
    table = read_table(path)
    rows = [row for row in range(min(len(table.hulls), MOST_HULLS)) if row not in table.errors]
    errors = {row: error for row, error in table.errors.items() if row < MOST_HULLS}
    errors |= {rows[place]: error for place, error in unsound(table.hulls[rows]).items()}
    hulls = {row: table.hulls[row] for row in rows if row not in errors}
    notes = [
        f"{len(errors)} rows were left out; row {row}: {errors[row]}" for row in sorted(errors)[:1]
    ]
    if not hulls:
        raise ShipGenError(f"{path}: {notes[0]}")
    if len(table.hulls) > MOST_HULLS:
        notes.append(f"only the first {MOST_HULLS} of {len(table.hulls):,} rows were loaded")
    return hulls, "; ".join(notes)


def save(path: Path, hulls: list[Array], overwrite: bool) -> None:
    write_hulls(path, hulls, overwrite=overwrite)


def write(
    kind: str, path: Path, name: str, hull: Hull, measured: Measured, overwrite: bool
) -> None:
    """One of DOCUMENTS. A report is complete if `measured` has its curves."""
    if path.suffix.lower() != f".{DOCUMENTS[kind]}":
        raise ShipGenError(f"{path}: the name must end in .{DOCUMENTS[kind]}")
    if kind == "report":
        text = page(name, [section(0, hull, measured.evaluation, marked=True)])
        with new_file(path, overwrite) as stream:
            stream.write(text.encode(errors="replace"))
    else:
        export(
            path,
            hull,
            overwrite=overwrite,
            draft=measured.evaluation.draft if kind == "lines" else None,
        )


def write_surface(
    path: Path, form: HullLike, condition: DesignCondition | None, overwrite: bool
) -> None:
    """As `.nurbs`, with a condition in the form's own axes."""
    text = nurbs_text(nurbs(form), condition)
    with new_file(path, overwrite) as stream:
        stream.write(text.encode())


def write_nurbs(path: Path, made: Conversion, measured: Measured | None, overwrite: bool) -> None:
    """With the condition in which its source was `measured`, if it was."""
    write_surface(
        path, made.form, measured.carried(made.placement) if measured else None, overwrite
    )
