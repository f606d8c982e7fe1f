"""Improve a model on its own best designs, round by round. Run it again to resume."""

import argparse
import json
from pathlib import Path

from ..analysis.cfd.case import QuickFlow
from ..batches import Workers
from ..files.briefs import SPEED_HELP
from ..files.folders import result_folder
from ..learn.improve.settings import Loop
from .arguments import add_options, require_torch, settings_of, speed
from .output import report_renamed
from .terminal import table, watch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    shipped = "a file, or the shipped GAN (clouds, the default) or diffusion model (fair)"
    add("--model", default="clouds", help=shipped)
    add("--out", type=Path, default=Path("improved"), help="the run's folder (default: improved)")
    add("--speed", type=speed, help=f"{SPEED_HELP} (default: Fn 0.28)")
    for settings in (Loop, QuickFlow, Workers):
        add_options(parser, settings)
    add("--json", action="store_true", help="print one list, an object per round")


def run(arguments: argparse.Namespace) -> int:
    loop = settings_of(arguments, Loop, speed=arguments.speed)
    flow, workers = settings_of(arguments, QuickFlow), settings_of(arguments, Workers)
    require_torch()
    from ..learn.improve.loop import improve
    from ..learn.improve.rounds import OURS, describe, records, tables

    with result_folder(arguments.out, OURS, overwrite=True) as out:
        condition, rounds = watch(improve(arguments.model, out, loop, flow, workers))
    report_renamed(out)
    if arguments.json:
        print(json.dumps(records(rounds)))
    else:
        print(describe(condition), *map(table, tables(rounds)), sep="\n\n")
        print(f"\nWrote {arguments.out / 'model.npz'}; open {arguments.out / 'report.html'}")
    return 0
