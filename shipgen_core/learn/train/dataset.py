"""Draw and label a data set, a shard at a time, on all cores."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ...analysis.scores import LABELS, label
from ...archives import read_arrays
from ...atomic import new_file
from ...batches import LOCAL, Workers, spread
from ...errors import ShipGenError
from ...forms.shipd import fair_space, shipd_space
from ...forms.shipd.checks import passes
from ...forms.spaces import SPACES
from ...geometry.arrays import Array
from ...jobs import Job, Progress
from ...locks import locked_folder
from ...options import check_options, option
from .evolution import evolve

FORMAT = 1
SHARD = 2000
_MANIFEST = "dataset.json"
_EVOLVED_EVERY = 4  # one fair shard in this many is evolved


@dataclass(frozen=True)
class Recipe:
    """The defaults made the shipped models' data."""

    space: str = option("fair", "fair hulls, or Ship-D's recipe", choices=tuple(SPACES))
    count: int = option(160_000, "how many hulls", range=(1, 5_000_000), whole=True)
    seed: int = option(0, "the same seed gives the same data", range=(0, 2**32 - 1), whole=True)

    def __post_init__(self) -> None:
        check_options(self)

    @property
    def shards(self) -> int:
        return -(-self.count // SHARD)


@dataclass(frozen=True)
class Dataset:
    """Hulls that belong to the space, their labels, and vectors that do not belong."""

    recipe: Recipe
    hulls: Array  # (n, 45)
    labels: Array  # (n, LABELS); NaN for the few Ship-D hulls that are not sound
    rejects: Array  # (m, 45)


def draw(space: str, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """`count` hulls of a space by its recipe, and some vectors that its checks reject."""
    if space == "shipd":
        rejects = shipd_space.infeasible_draws(2 * count // 3, rng)
        return shipd_space.feasible_draws(count, rng), rejects
    hulls = fair_space.build(rng.random((3 * count + 50, fair_space.TRAITS)))
    fair = passes(hulls, "fair")
    return hulls[fair][:count], hulls[~fair][: count // 3]


def _shard_path(folder: Path, index: int) -> Path:
    return folder / f"shard-{index:05d}.npz"


def _make_shard(recipe: Recipe, index: int) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng([recipe.seed, index])
    size = min(SHARD, recipe.count - index * SHARD)
    hulls, rejects = draw(recipe.space, size, rng)
    if recipe.space == "fair" and index % _EVOLVED_EVERY == _EVOLVED_EVERY - 1:
        hulls, labels = evolve(size, index // _EVOLVED_EVERY, rng)
    else:
        sound = passes(hulls, "sound")
        labels = np.full((size, len(LABELS)), np.nan)
        labels[sound] = label(SPACES[recipe.space].hulls(hulls[sound]))
    return hulls, labels, rejects


def make_dataset(folder: Path, recipe: Recipe, workers: Workers = LOCAL) -> Job[None]:
    """Write the shards that `folder` still lacks. The result does not depend on interruptions."""
    with locked_folder(folder):
        _start_or_resume(folder, recipe)
        yield from _write_shards(folder, recipe, workers)


def _start_or_resume(folder: Path, recipe: Recipe) -> None:
    if not (folder / _MANIFEST).exists():
        for shard in folder.glob("shard-*.npz"):
            raise ShipGenError(f"{shard} belongs to no data set; choose another folder")
        with new_file(folder / _MANIFEST) as stream:
            stream.write(json.dumps({"format": FORMAT, "recipe": asdict(recipe)}).encode())
    elif (found := _read_recipe(folder)) != recipe:
        options = " ".join(f"--{name} {value}" for name, value in asdict(found).items())
        raise ShipGenError(f"{folder} holds another data set ({options}); choose another folder")


def _write_shards(folder: Path, recipe: Recipe, workers: Workers) -> Job[None]:
    missing = [index for index in range(recipe.shards) if not _shard_path(folder, index).exists()]
    present = recipe.shards - len(missing)
    yield Progress("Labelling hulls", present, recipe.shards)
    # Only this process writes, so ending the workers can leave no scratch file behind.
    with closing(spread(partial(_make_shard, recipe), missing, workers)) as shards:
        for made, (number, (hulls, labels, rejects)) in enumerate(shards, 1):
            with new_file(_shard_path(folder, missing[number])) as stream:
                np.savez(stream, hulls=hulls, labels=labels, rejects=rejects)
            yield Progress("Labelling hulls", present + made, recipe.shards)


def _read_recipe(folder: Path) -> Recipe:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["format"] == FORMAT:
            return Recipe(**manifest["recipe"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ShipGenError(f"{folder} is not a data set made by `shipgen dataset`") from error
    raise ShipGenError(f"{folder} has data set format {manifest['format']}; update ShipGen")


def load_dataset(folder: Path) -> Dataset:
    """A finished data set."""
    recipe = _read_recipe(folder)
    parts = []
    for path in (_shard_path(folder, index) for index in range(recipe.shards)):
        if not path.exists():
            raise ShipGenError(f"{folder} is unfinished; run the same `shipgen dataset` again")
        arrays = read_arrays(path, "a shard of a data set; delete it and resume the data set")
        parts.append([arrays[name] for name in ("hulls", "labels", "rejects")])
    return Dataset(recipe, *map(np.vstack, zip(*parts, strict=True)))
