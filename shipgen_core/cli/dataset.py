"""Draw and label a training set, on all cores. Run it again to resume."""

import argparse
from pathlib import Path

from ..batches import Workers
from ..learn.train.dataset import Recipe, make_dataset
from .arguments import add_options, settings_of
from .terminal import watch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="folder for the data set")
    add_options(parser, Recipe)
    add_options(parser, Workers)


def run(arguments: argparse.Namespace) -> int:
    recipe = settings_of(arguments, Recipe)
    watch(make_dataset(arguments.out, recipe, settings_of(arguments, Workers)))
    print(f"{arguments.out} holds {recipe.count:,} labelled {recipe.space} hulls")
    return 0
