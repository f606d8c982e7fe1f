"""A folder of meshes becomes training examples, and a procedural family becomes such a folder."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ...atomic import new_path
from ...batches import LOCAL, Workers, spread
from ...errors import ShipGenError
from ...files.geometry import write_triangles
from ...files.meshes import SURFACE_FORMATS
from ...files.surfaces import read_shape
from ...files.text import kind_of
from ...geometry.solid import solid
from ...jobs import Job, Progress, finish
from ...locks import locked_folder
from ...options import check_options, option
from ...reconstruct.reading import Reading
from ..gan.boxed import Example, example
from .families import FAMILIES

MOST_MESHES = 50_000


@dataclass(frozen=True)
class Family:
    """The defaults made the shipped model's meshes."""

    family: str = option(
        "hulls", "fair, deformed and twin hulls, or gliders", choices=tuple(FAMILIES)
    )
    count: int = option(2000, "how many meshes", range=(1, MOST_MESHES), whole=True)
    seed: int = option(0, "the same seed gives the same meshes", range=(0, 2**32 - 1), whole=True)

    def __post_init__(self) -> None:
        check_options(self)


def make_family(folder: Path, settings: Family) -> Job[None]:
    """Write the meshes that `folder` still lacks."""
    with locked_folder(folder):
        for index in range(settings.count):
            yield Progress("Making meshes", index, settings.count)
            path = folder / f"{settings.family}-{settings.seed}-{index:05d}.stl"
            if not path.exists():
                rng = np.random.default_rng([settings.seed, index])
                with new_path(path) as draft:
                    write_triangles(draft, FAMILIES[settings.family](rng))


def mesh_files(folder: Path) -> list[Path]:
    """At any depth, but not hidden ones."""
    if not folder.is_dir():
        raise ShipGenError(f"{folder} is not a folder")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if kind_of(path) in SURFACE_FORMATS and path.is_file() and not path.name.startswith(".")
    ]
    if not files:
        raise ShipGenError(f"{folder} holds no .{', .'.join(SURFACE_FORMATS)} file")
    if len(files) > MOST_MESHES:
        raise ShipGenError(f"{folder} holds more than the limit of {MOST_MESHES:,} meshes")
    return files


def _read(reading: Reading, path: Path) -> Example | str:
    try:
        made = finish(example(solid(read_shape(path, **vars(reading)))))
    except (ShipGenError, OSError) as error:
        return str(error) if str(path) in str(error) else f"{path}: {error}"
    return replace(made, cloud=made.cloud.astype(np.float16), vertices=made.vertices.astype("f4"))


def read_examples(
    files: list[Path], reading: Reading, workers: Workers = LOCAL
) -> Job[tuple[list[Example], list[str]]]:
    """The examples in the files' order, and why each of the other files was skipped."""
    found = {}
    with closing(spread(partial(_read, reading), files, workers)) as outcomes:
        for number, outcome in outcomes:
            found[number] = outcome
            yield Progress("Reading meshes", len(found), len(files))
    ordered = [found[number] for number in range(len(files))]
    examples = [outcome for outcome in ordered if isinstance(outcome, Example)]
    reasons = [outcome for outcome in ordered if isinstance(outcome, str)]
    return examples, reasons
