"""Write one hull as a mesh, a solid, a lines plan, a table of offsets or a point cloud."""

import argparse
from functools import partial
from pathlib import Path

from ..atomic import require_free
from ..errors import ShipGenError, UnsettledUnits
from ..files.geometry import FORMATS, UNIT_FORMATS, export
from ..files.tables import HullTable
from ..files.text import kind_of
from ..forms.shipd.checks import unsound
from ..geometry.body import DEFAULT_QUADS
from ..options import options_of
from ..reconstruct.reading import LONGEST_SHIP, UNITS, Reading
from .arguments import add_file, add_options, add_overwrite, read_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_file(parser, shapes=True)
    add("out", type=Path, help=f"its name sets the format: .{', .'.join(FORMATS)}")
    add("--row", type=int, default=0, help="counted from 0; default: 0")
    add("--quads", type=int, help=f"the most quads in a mesh; default: {DEFAULT_QUADS}")
    add("--cage", action="store_true", help="write a subdivision cage (.obj)")
    add(
        "--thickness",
        type=float,
        help="write a shell so many m thick, open at the deck (STEP, IGES)",
    )
    add("--draft", type=float, help="the waterline to draw on a lines plan, in m")
    add("--points", type=int, help="write a cloud of so many points (.ply, .xyz)")
    add(
        "--units",
        dest="written",
        choices=UNITS,
        help="the unit to write in, and of a FILE that states none; default: m, or mm for CAD",
    )
    add("--file-units", dest="units", choices=UNITS, help="FILE's unit, where that differs")
    add_options(parser, Reading, tuple(name for name in options_of(Reading) if name != "units"))
    add_overwrite(parser)


def _unstated_unit(units: str, kind: str, size: float) -> str:
    """The unit of a file that states none, unless the aim may be to convert it from m."""
    drawn = kind not in UNIT_FORMATS or (kind in ("csv", "dxf") and units in ("ft", "in"))
    if units == "m" or size > LONGEST_SHIP or drawn:
        return units
    raise UnsettledUnits(
        f"it states no unit, and may be {size:.4g} m or {size:.4g} {units} long",
        f"set --file-units to m or {units}",
    )


def run(arguments: argparse.Namespace) -> int:
    require_free(arguments.out, arguments.overwrite)
    row, units = arguments.row, arguments.written
    kind = kind_of(arguments.out)
    unstated = partial(_unstated_unit, units, kind) if units else None
    source = read_file(arguments, arguments.file, unstated=unstated)
    rows = len(source.hulls) if isinstance(source, HullTable) else 1
    if not 0 <= row < rows:
        raise ShipGenError(f"--row {row}: {arguments.file} has rows 0 to {rows - 1}")
    if isinstance(source, HullTable) and (
        error := source.errors.get(row) or unsound(source.hulls[[row]]).get(0)
    ):
        raise ShipGenError(f"{arguments.file}, row {row}: {error}")
    hull = source.hulls[row] if isinstance(source, HullTable) else source
    extras = {name: getattr(arguments, name) for name in ("quads", "cage", "thickness", "draft")}
    extras["units"] = None if kind in ("svg", "pdf") else units  # they are drawn to scale
    export(arguments.out, hull, arguments.points, arguments.overwrite, **extras)
    print(f"Wrote {arguments.out}")
    return 0
