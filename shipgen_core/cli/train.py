"""Train a model on a data set. Run it again to resume."""

import argparse
from pathlib import Path

from ..learn.train.dataset import load_dataset
from ..learn.train.plans import Training
from .arguments import add_options, add_overwrite, require_torch, settings_of
from .terminal import table, watch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="a folder made by `shipgen dataset`")
    parser.add_argument("--out", type=Path, required=True, help="the model file, .npz")
    add_options(parser, Training)
    add_overwrite(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments, Training)
    require_torch()
    from ..learn.train.fit import train

    data = load_dataset(arguments.data)
    regressor = watch(train(data, arguments.out, settings, arguments.overwrite)).regressor
    fits = zip(regressor.names, 1 - regressor.error(0) ** 2, strict=True)
    print(table([["label", "held-out R²"], *([name, f"{fit:.4f}"] for name, fit in fits)]))
    print(f"Wrote {arguments.out}")
    return 0
