"""Write one hull as a mesh, a solid, a lines plan, a table of offsets or a point cloud."""

import argparse
from pathlib import Path

from ..atomic import require_free
from ..errors import ShipGenError
from ..files.geometry import FORMATS, export
from ..files.nets import read_nurbs
from ..files.tables import HullTable
from ..files.text import kind_of
from ..forms.shipd.checks import unsound
from ..geometry.body import DEFAULT_QUADS
from ..reconstruct.reading import Reading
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
    add_options(parser, Reading)
    add_overwrite(parser)


def run(arguments: argparse.Namespace) -> int:
    require_free(arguments.out, arguments.overwrite)
    net, row = kind_of(arguments.file) == "nurbs", arguments.row
    source = read_nurbs(arguments.file) if net else read_file(arguments, arguments.file)
    rows = len(source.hulls) if isinstance(source, HullTable) else 1
    if not 0 <= row < rows:
        raise ShipGenError(f"--row {row}: {arguments.file} has rows 0 to {rows - 1}")
    if isinstance(source, HullTable) and (
        error := source.errors.get(row) or unsound(source.hulls[[row]]).get(0)
    ):
        raise ShipGenError(f"{arguments.file}, row {row}: {error}")
    hull = source.hulls[row] if isinstance(source, HullTable) else source
    extras = {name: getattr(arguments, name) for name in ("quads", "cage", "thickness", "draft")}
    export(arguments.out, hull, arguments.points, arguments.overwrite, **extras)
    print(f"Wrote {arguments.out}")
    return 0
