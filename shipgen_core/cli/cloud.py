"""Learn shapes from a folder of meshes with a point-cloud GAN, and sample or blend them."""

import argparse
import sys
from pathlib import Path

from ..batches import Workers
from ..errors import ShipGenError
from ..files.samples import FORMATS, OURS, saving, seeded
from ..files.surfaces import read_shape
from ..learn.gan import explore
from ..learn.gan.explore import SHARE, SHARES, Draw, Sample
from ..learn.gan.model import CloudModel, cloud_model
from ..learn.train.examples import Family, make_family
from ..learn.train.plans import CloudTraining
from ..reconstruct.reading import Reading
from .arguments import add_options, add_overwrite, require_torch, settings_of
from .output import output_folder
from .terminal import watch


def _add_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, help="from `cloud train` or `improve` (default: the shipped hulls)")
    add(
        "--out", type=Path, help="folder for the results (default: clouds, then clouds-2 and so on)"
    )
    add("--format", choices=FORMATS, nargs="+", default=["stl"], help="beside each .ply cloud")
    add_overwrite(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions, parsers = parser.add_subparsers(required=True, metavar="ACTION"), []
    for act in (sample, blend, train, family):
        parsers.append(actions.add_parser(act.__name__, help=act.__doc__, description=act.__doc__))
        parsers[-1].set_defaults(act=act)
    sampler, blender, trainer, maker = parsers
    add_options(sampler, Draw)
    _add_output(sampler)
    blender.add_argument("ends", type=Path, nargs="*", metavar="mesh", help="two, or none")
    blender.add_argument("--at", type=float, nargs="+", metavar="λ", help=f"default: {SHARES}")
    add_options(blender, Draw, only=("seed", "length"))
    add_options(blender, Reading)
    _add_output(blender)
    trainer.add_argument("folder", type=Path, help="of meshes or CAD files, at any depth")
    trainer.add_argument("--out", type=Path, help="the model file (default: FOLDER's name, .npz)")
    trainer.add_argument(
        "--tune", nargs="?", const="", metavar="MODEL", help="start from this, or the shipped model"
    )
    for settings in (CloudTraining, Reading, Workers):
        add_options(trainer, settings)
    add_overwrite(trainer)
    maker.add_argument("--out", type=Path, required=True, help="folder for the meshes")
    add_options(maker, Family)


def sample(arguments: argparse.Namespace) -> int:
    """Draw new shapes, as point clouds and meshes."""
    draw, model = settings_of(arguments, Draw), cloud_model(arguments.model)
    seed = seeded(draw.seed)
    with output_folder(arguments, "clouds", OURS) as out:
        samples = watch(explore.sampling(model, draw.count, seed, draw.length))
        captions = [str(number) for number in range(len(samples))]
        watch(saving(samples, captions, out, model.kind, arguments.format))
    print(
        f"Wrote {len(samples)} clouds and meshes from seed {seed}; open {out.path / 'report.html'}"
    )
    return 0


def _blends(arguments: argparse.Namespace, model: CloudModel) -> dict[str, Sample]:
    """The shapes, by their captions."""
    draw = settings_of(arguments, Draw)
    reading = settings_of(arguments, Reading).of(model.kind)
    for share in arguments.at or ():
        SHARE.check("λ", share)
    if not arguments.ends:
        path = explore.random_path(model, seed := seeded(draw.seed), draw.length)
        print(f"The ends are from seed {seed}")
    elif len(arguments.ends) == 2:
        ends = [read_shape(file, **vars(reading)) for file in arguments.ends]
        path = watch(explore.path_between(model, ends, draw.length))
    else:
        raise ShipGenError(f"a blend needs two meshes, not {len(arguments.ends)}")
    found: dict[str, Sample] = {}
    for share in arguments.at or SHARES:
        try:
            found[f"{len(found)}: λ = {share:g}"] = path.at(share)
        except ShipGenError as error:
            if arguments.at:
                raise
            print(f"Left out: {error}", file=sys.stderr)
    return found


def blend(arguments: argparse.Namespace) -> int:
    """Go between and beyond two of your meshes, or two random shapes."""
    model = cloud_model(arguments.model)
    with output_folder(arguments, "clouds", OURS) as out:
        found = _blends(arguments, model)
        watch(saving(list(found.values()), list(found), out, model.kind, arguments.format))
    print(*found, f"Open {out.path / 'report.html'}", sep="\n")
    return 0


def train(arguments: argparse.Namespace) -> int:
    """Train on a folder of meshes. Run it again to resume."""
    tuned = None if arguments.tune is None else cloud_model(arguments.tune or None)
    own = {"kind": tuned.kind, "recipe": tuned.recipe["name"]} if tuned else {}
    settings = settings_of(arguments, CloudTraining, **own)
    if tuned and settings.recipe != own["recipe"]:
        raise ShipGenError(f"that model has the {own['recipe']} recipe, which tuning keeps")
    reading, workers = settings_of(arguments, Reading), settings_of(arguments, Workers)
    out = arguments.out or Path(f"{arguments.folder.resolve().name}.npz")
    require_torch()
    from ..learn.train.cloud_model import train_clouds

    def skip(reason: str) -> None:
        print(f"\rSkipped {reason}", file=sys.stderr)

    job = train_clouds(
        arguments.folder, out, settings, reading, tuned, workers, arguments.overwrite, skip
    )
    print(f"Learned from {watch(job).recipe['shapes']:,} meshes, and wrote {out}")
    return 0


def family(arguments: argparse.Namespace) -> int:
    """Write a procedural family of meshes to train on."""
    settings = settings_of(arguments, Family)
    watch(make_family(arguments.out, settings))
    print(f"{arguments.out} holds {settings.count:,} {settings.family}")
    return 0


def run(arguments: argparse.Namespace) -> int:
    return int(arguments.act(arguments))
