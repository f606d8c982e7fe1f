"""Make a closed quad mesh, a NURBS solid and the nearest 45 parameters from a point cloud."""

import argparse
import json
from pathlib import Path

from ..design.fitting import CONSTRUCTOR
from ..files import cad
from ..files.fits import OURS, findings, fit, write_fit
from ..forms.shipd.parameters import NAMES
from ..reconstruct.reading import Reading
from .arguments import add_json, add_options, add_overwrite, given_options
from .output import output_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cloud", type=Path, help="points (PLY, XYZ, CSV, .npy), or a mesh or CAD file"
    )
    parser.add_argument(
        "--out", type=Path, help="folder for the results (default: fit, then fit-2 and so on)"
    )
    parser.add_argument(
        "--constructor", choices=CONSTRUCTOR.choices, default="auto", help=CONSTRUCTOR.help
    )
    parser.add_argument("--model", type=Path, help="a cloud model, for its sphere's modes")
    add_options(parser, Reading, ("units", "up", "bow", "scale"))
    add_overwrite(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    reading = given_options(arguments, Reading)
    with output_folder(arguments, "fit", OURS) as out:
        result = fit(arguments.cloud, True, arguments.constructor, arguments.model, **reading)
        write_fit(result, out)
    if arguments.json:
        record = {
            name: getattr(result, name) for name in ("rms", "parameter_rms", "source", "warnings")
        }
        named = (
            None
            if result.parameters is None
            else dict(zip(NAMES, result.parameters.tolist(), strict=True))
        )
        print(json.dumps([{"row": 0, **record, "parameters": named}], default=vars))
    else:
        solid = "" if cad.available() else '; a STEP solid needs pip install ".[cad]"'
        print(
            *findings(result),
            f"Wrote {out.path / 'hull.obj'}; open {out.path / 'report.html'}{solid}",
            sep="\n",
        )
    return 0
