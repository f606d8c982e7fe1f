"""Draw and label a data set, a shard at a time, on all cores."""

import json
import multiprocessing
import signal
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..diffusion.model import SPACES
from ..errors import ShipGenError
from ..files.atomic import new_file
from ..hull.checks import passes
from ..hull.parameters import Array
from ..jobs import Job, Progress
from ..measure.scores import LABELS, label
from . import fair_space, shipd_space
from .breeding import breed

FORMAT = 1
SHARD = 2000
MAX_HULLS = 10_000_000
_BRED_EVERY = 4  # one fair shard in this many is bred


@dataclass(frozen=True)
class Dataset:
    """Hulls that belong to the space, their labels, and vectors that do not belong."""

    space: str
    seed: int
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


def _make_shard(folder: Path, space: str, seed: int, count: int, index: int) -> None:
    rng, size = np.random.default_rng([seed, index]), min(SHARD, count - index * SHARD)
    hulls, rejects = draw(space, size, rng)
    if space == "fair" and index % _BRED_EVERY == _BRED_EVERY - 1:
        hulls, labels = breed(size, index // _BRED_EVERY, rng)
    else:
        sound, labels = passes(hulls, "sound"), np.full((size, len(LABELS)), np.nan)
        labels[sound] = label(hulls[sound])
    with new_file(_shard_path(folder, index)) as stream:
        np.savez(stream, hulls=hulls, labels=labels, rejects=rejects)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    threadpool_limits(1)


def make_dataset(folder: Path, space: str, count: int, seed: int) -> Job[None]:
    """Write the shards that `folder` still lacks. The result does not depend on interruptions."""
    if space not in SPACES:
        raise ShipGenError(f"space must be one of {', '.join(SPACES)}, not {space!r}")
    if not 1 <= count <= MAX_HULLS:
        raise ShipGenError(f"count must be from 1 to {MAX_HULLS:,}, not {count}")
    if seed < 0:
        raise ShipGenError(f"seed must not be negative, but is {seed}")
    recipe = {"format": FORMAT, "space": space, "count": count, "seed": seed, "labels": list(LABELS)}
    manifest = folder / "dataset.json"
    if not manifest.exists():
        with new_file(manifest) as stream:
            stream.write(json.dumps(recipe).encode())
    elif (found := _read_manifest(folder)) != recipe:
        options = " ".join(f"--{key} {found[key]}" for key in ("space", "count", "seed"))
        raise ShipGenError(f"{folder} holds another data set ({options}); choose another folder")

    shards = -(-count // SHARD)
    missing = [index for index in range(shards) if not _shard_path(folder, index).exists()]
    yield Progress("Labelling shards", shards - len(missing), shards)
    if missing:
        workers = min(len(missing), multiprocessing.cpu_count())
        with multiprocessing.get_context("spawn").Pool(workers, _start_worker) as pool:
            made = pool.imap_unordered(partial(_make_shard, folder, space, seed, count), missing)
            for done, _ in enumerate(made, shards - len(missing) + 1):
                yield Progress("Labelling shards", done, shards)


def _read_manifest(folder: Path) -> dict:
    try:
        recipe = json.loads((folder / "dataset.json").read_bytes())
        version = recipe["format"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ShipGenError(f"{folder} is not a data set made by `shipgen dataset`") from error
    if version != FORMAT:
        raise ShipGenError(f"{folder} has data set format {version}; it needs a newer ShipGen")
    return dict(recipe)


def load_dataset(folder: Path) -> Dataset:
    """A finished data set."""
    recipe, parts = _read_manifest(folder), []
    for index in range(-(-recipe["count"] // SHARD)):
        if not _shard_path(folder, index).exists():
            raise ShipGenError(f"{folder} is unfinished; run the same `shipgen dataset` again")
        with np.load(_shard_path(folder, index)) as shard:
            parts.append([shard[key] for key in ("hulls", "labels", "rejects")])
    return Dataset(recipe["space"], recipe["seed"], *map(np.vstack, zip(*parts, strict=True)))
