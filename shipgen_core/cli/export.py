"""Write one hull of a file as a closed mesh or a point cloud."""

import argparse
from pathlib import Path

from ..errors import ShipGenError
from ..files.geometry import export
from ..files.tables import read_table
from ..hull.checks import unsound
from .arguments import add_file, add_overwrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("out", type=Path, help="a .stl, .obj or .ply mesh, or a .xyz cloud")
    parser.add_argument("--row", type=int, default=0, help="counted from 0; default: 0")
    parser.add_argument("--points", type=int, help="write a cloud of so many points (.ply, .xyz)")
    add_overwrite(parser)


def run(arguments: argparse.Namespace) -> int:
    table, row = read_table(arguments.file), arguments.row
    if not 0 <= row < len(table.hulls):
        raise ShipGenError(f"--row {row}: {arguments.file} has rows 0 to {len(table.hulls) - 1}")
    if error := table.errors.get(row) or unsound(table.hulls[[row]]).get(0):
        raise ShipGenError(f"{arguments.file}, row {row}: {error}")
    export(arguments.out, table.hulls[row], arguments.points, arguments.overwrite)
    print(f"Wrote {arguments.out}")
    return 0
