"""Generate ranked hulls to a brief, with meshes and a report."""

import argparse
import json
from pathlib import Path
from typing import Any

from ..analysis.scores import SCORES
from ..design.api import prepare
from ..design.brief import presets
from ..design.pipeline import design
from ..design.propose import raw_vectors
from ..design.request import Request
from ..errors import ShipGenError
from ..files.briefs import SPEED_HELP, amended, hull_in, parameter_name, preset, read_brief, resized
from ..files.folders import ResultFolder
from ..files.geometry import MESH_FORMATS
from ..files.results import DRAWN, OURS, saving
from ..files.tables import write_hulls
from ..forms.shipd.parameters import NAMES
from ..learn.diffusion.model import Model
from ..report.ranking import provenance, ranking
from .arguments import add_json, add_options, add_overwrite, given_options, speed
from .output import output_folder
from .terminal import table, warn, watch

_PRINTED = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, help="folder for the results (default: hulls, then hulls-2 and so on)")
    add("--preset", help=f"start from a brief of ours: {', '.join(presets())}")
    add("--brief", type=Path, metavar="FILE", help="start from a brief in a TOML file")
    add(
        "--speed",
        type=speed,
        nargs="+",
        help=f"or the ends of a range; {SPEED_HELP} (default: Fn 0.25)",
    )
    add(
        "--box",
        type=float,
        nargs=3,
        metavar=("L", "B", "H"),
        help="must fit inside, up to the deck; in m",
    )
    add("--fix", action="append", metavar="PARAMETER=VALUE", help="hold a parameter; repeatable")
    add("--like", metavar="FILE[:ROW]", help="make variations on a hull from a parameter file")
    add(
        "--favour",
        action="append",
        metavar="NAME=WEIGHT",
        help=f"minimise an objective: {', '.join(SCORES)}; repeatable; or random, or none",
    )
    add("--limit", action="append", metavar="NAME=VALUE", help="an upper bound; repeatable")
    add_options(parser, Request)
    add("--model", type=Path, help="a model from `shipgen train`, in place of the shipped one")
    add("--raw", action="store_true", help="write only the sampler's own, unchecked vectors")
    add("--format", type=str.lower, choices=MESH_FORMATS, default="stl", help="of the meshes")
    add("--drawn", type=int, default=DRAWN, help=f"how many get meshes and drawings ({DRAWN})")
    add_overwrite(parser)
    add_json(parser)


def _pairs(option: str, texts: list[str]) -> dict[str, float]:
    pairs = {}
    for text in texts:
        name, _, number = text.lower().partition("=")
        if name.strip() in pairs:
            raise ShipGenError(f"--{option} names {name} twice")
        try:
            pairs[name.strip()] = float(number)
        except ValueError:
            raise ShipGenError(f"--{option} needs NAME=NUMBER, not {text!r}") from None
    return pairs


def _favour(texts: list[str] | None) -> Any:
    if texts == ["random"]:
        return "random"
    return texts and _pairs("favour", [] if texts == ["none"] else texts)


def _brief(arguments: argparse.Namespace) -> dict[str, Any]:
    """A preset, a file and the options, each amending the one before."""
    given = given_options(arguments, Request)
    if arguments.speed:
        given["speed"] = arguments.speed if len(arguments.speed) > 1 else arguments.speed[0]
    if arguments.box:
        given["box"] = arguments.box
    if arguments.fix:
        given["fix"] = {parameter_name(k): v for k, v in _pairs("fix", arguments.fix).items()}
    if arguments.like:
        given["like"] = hull_in(arguments.like)
    given = amended(read_brief(arguments.brief), given) if arguments.brief else given
    return resized(preset(arguments.preset), given) if arguments.preset else given


def _named(parameters: Any) -> dict[str, Any]:
    return {"parameters": dict(zip(NAMES, parameters.tolist(), strict=True))}


def _raw(request: Request, model: Model, out: ResultFolder, as_json: bool) -> None:
    hulls = watch(raw_vectors(request, model))
    with out.new_files() as draft:
        write_hulls(draft / "hulls.csv", hulls)
    if as_json:
        print(json.dumps([{"row": row, **_named(hull)} for row, hull in enumerate(hulls)]))
    else:
        print(f"Wrote {len(hulls)} unchecked vectors from seed {request.seed} to {out.path}")


def run(arguments: argparse.Namespace) -> int:
    request = Request(
        **_brief(arguments),
        favour=_favour(arguments.favour),
        limit=_pairs("limit", arguments.limit or []),
    )
    if arguments.drawn < 0:
        raise ShipGenError(f"--drawn must not be negative, but is {arguments.drawn}")
    with output_folder(arguments, "hulls", OURS) as out:
        request, model = prepare(request, arguments.model)
        if arguments.raw:
            _raw(request, model, out, arguments.json)
            return 0
        fleet = watch(design(request, model))
        watch(saving(fleet, out, arguments.format, arguments.drawn))
    if arguments.json:
        records = [
            {"row": row, **_named(hull.parameters), "score": hull.score}
            | {"objectives": hull.objectives, **vars(hull.evaluation)}
            for row, hull in enumerate(fleet.hulls)
        ]
        print(json.dumps(records, default=vars))
    else:
        print(table(ranking(fleet)[: _PRINTED + 1]), "", *provenance(fleet), sep="\n")
        meshes = min(arguments.drawn, len(fleet.hulls))
        print(
            f"Wrote {len(fleet.hulls)} hulls and {meshes} meshes; open {out.path / 'report.html'}"
        )
    if fleet.shortfall:
        warn(fleet.shortfall)
    return 0
