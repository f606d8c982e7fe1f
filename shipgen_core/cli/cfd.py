"""Find the viscous drag and form factor of hulls or other bodies, with OpenFOAM."""

import argparse
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ..analysis.cfd import openfoam
from ..analysis.cfd.bodies import body_of
from ..analysis.cfd.case import Flow
from ..analysis.cfd.simulate import simulate
from ..analysis.condition import Condition
from ..batches import Workers, spread
from ..errors import MachineFault, ShipGenError
from ..files.tables import HullTable
from ..forms.hulls import as_hull
from ..jobs import Job, Progress, finish
from ..learn.gan.model import KINDS
from ..reconstruct.reading import Reading
from .arguments import add_json, add_options, read_file, settings_of
from .terminal import print_rows, watch

_AFLOAT = ("draft", "waterline", "mass")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="file", help="parameters, meshes or CAD files")
    add("--row", type=int, action="extend", nargs="+", help="of parameters (default: all)")
    add("--kind", choices=KINDS, default="hull", help="a double body, or one wholly immersed")
    add("--out", type=Path, default=Path("cfd"), help="keeps the cases and results (default: cfd)")
    add_options(parser, Condition, only=_AFLOAT)
    for settings in (Flow, Reading, Workers):
        add_options(parser, settings)
    add_json(parser)


def _designs(arguments: argparse.Namespace) -> list[tuple[str, Any]]:
    """Each design by name: its parameters, its shape, or why it has neither."""
    designs: list[tuple[str, Any]] = []
    for file in arguments.files:
        try:
            source = read_file(arguments, file, arguments.kind)
        except (ShipGenError, OSError) as error:
            designs.append((str(file), str(error).removeprefix(f"{file}: ")))
            continue
        if not isinstance(source, HullTable):
            designs.append((str(file), source))
            continue
        for row in arguments.row or range(len(source.hulls)):
            if not 0 <= row < len(source.hulls):
                raise ShipGenError(f"{file} has rows 0 to {len(source.hulls) - 1}, and no {row}")
            designs.append((f"{file}, row {row}", source.errors.get(row, source.hulls[row])))
    return designs


def _solve(
    settings: tuple[str, Condition, Flow, Path], design: Any, drive: Callable[..., Any] = finish
) -> dict[str, Any]:
    kind, condition, flow, cases = settings
    try:
        if isinstance(design, str):
            raise ShipGenError(design)
        body = body_of(as_hull(design), kind, condition, flow.angle)
        return {"valid": True} | vars(drive(simulate(body, flow, cases)))
    except MachineFault:
        raise
    except ShipGenError as error:
        return {"valid": False, "error": str(error)}


def _batch(solve: Any, designs: list[Any], workers: Workers) -> Job[list[dict[str, Any]]]:
    records: dict[int, dict[str, Any]] = {}
    yield Progress("Simulating", 0, 1)
    with closing(spread(solve, designs, workers)) as outcomes:
        for number, record in outcomes:
            records[number] = record
            yield Progress("Simulating", len(records), len(designs))
    return [records[number] for number in range(len(designs))]


def _describe(r: dict[str, Any]) -> str:
    lift = "" if r["lift_coefficient"] is None else f", lift {r['lift_coefficient']:.4g}"
    return (
        f"{r['name']}\n  drag coefficient {r['drag_coefficient']:.4g} (friction "
        f"{r['friction_coefficient']:.4g}, pressure {r['pressure_coefficient']:.4g}){lift}, on "
        f"{r['wetted_area']:.5g} m² at a Reynolds number of {r['reynolds']:.3g}\n"
        f"  form factor 1 + k = {r['form_factor']:.3f}\n"
        f"  {r['cells']:,} cells, converged to {r['drift']:.2%}; "
        f"ParaView opens {Path(r['case'], 'case.foam')}"
    )


def run(arguments: argparse.Namespace) -> int:
    flow = settings_of(arguments, Flow)
    workers = settings_of(arguments, Workers)
    condition = settings_of(arguments, Condition)
    if not workers.cluster:
        openfoam.find()
    names, designs = zip(*_designs(arguments), strict=True)
    solve = partial(_solve, (arguments.kind, condition, flow, arguments.out.absolute()))
    if len(designs) == 1 and not workers.cluster:
        records = [solve(designs[0], watch)]
    else:
        records = watch(_batch(solve, list(designs), workers))
    named = ({"name": name} | record for name, record in zip(names, records, strict=True))
    return print_rows(None, named, arguments.json, _describe)
