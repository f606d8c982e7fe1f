"""Train a GAN and its constructor on a folder of meshes, resumably."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...atomic import new_file
from ...batches import LOCAL, Workers
from ...errors import ShipGenError
from ...jobs import Job
from ...reconstruct.reading import Reading
from ..gan.boxed import Box
from ..gan.constructor import form_of
from ..gan.model import CloudModel
from .autoencoder import decoder, train_encoder, widened, with_outputs
from .checkpoint import Checkpoint, resumable
from .descent import single_threaded
from .examples import mesh_files, read_examples
from .gan import initial_networks, train_gan
from .plans import GAN_PLANS, CloudTraining

FEWEST_MESHES = 8
_ENCODER_STEPS = 4000
_TUNING = 0.2  # of the steps


def raw_outputs(clouds: np.ndarray) -> np.ndarray:
    """(n, 3 · POINTS): (n, POINTS, 3) clouds as the paper has them, centred and equally long."""
    low, high = clouds.min(axis=1, keepdims=True), clouds.max(axis=1, keepdims=True)
    return ((2 * clouds - low - high) / (high - low)[..., :1]).reshape(len(clouds), -1)


def _examples(files: list[Path], reading: Reading, workers: Workers) -> Job[dict[str, Any]]:
    found, skipped = yield from read_examples(files, reading, workers)
    if len(found) < FEWEST_MESHES:
        raise ShipGenError(
            f"training needs {FEWEST_MESHES} meshes or more, and {len(found)} could be read"
            + "".join(f"\n  {reason}" for reason in skipped[:20])
        )
    return {
        "forms": np.array([form_of(e.box, e.vertices) for e in found], dtype=np.float32),
        "clouds": np.array([e.cloud for e in found]),
        "length": np.median([e.box.size[0] for e in found]),
        "skipped": np.array(skipped, dtype=str),
    }


def _start(forms: np.ndarray, settings: CloudTraining, tuned: CloudModel | None) -> CloudModel:
    """A model with room for these forms, before it has been trained on them."""
    rng = np.random.default_rng(settings.seed)
    recipe = {"name": settings.recipe}
    if tuned is None:
        constructor = decoder(forms, rng)
        fresh = initial_networks(GAN_PLANS[settings.recipe], len(constructor.modes), rng)
        return CloudModel(settings.kind, 1, constructor, *fresh, constructor.project(forms), recipe)
    constructor = widened(tuned.constructor, forms)
    model = replace(tuned, constructor=constructor, known=constructor.project(forms))
    if tuned.raw:
        return model
    added = len(constructor.modes) - len(tuned.constructor.modes)
    discriminator = dict(tuned.discriminator)
    discriminator["layer0"] = np.pad(discriminator["layer0"], ((0, added), (0, 0)))
    return replace(
        model, generator=with_outputs(tuned.generator, added), discriminator=discriminator
    )


def train_clouds(
    folder: Path,
    out: Path,
    settings: CloudTraining,
    reading: Reading,
    tuned: CloudModel | None = None,
    workers: Workers = LOCAL,
    overwrite: bool = False,
    skip: Callable[[str], object] = print,
) -> Job[CloudModel]:
    """Train afresh or tune a model, and write it to `out`. `skip` hears of each file left out."""
    files = mesh_files(folder)
    listing = repr([(str(path.relative_to(folder)), path.stat().st_size) for path in files])
    about = {"meshes": hashlib.sha256(listing.encode()).hexdigest()[:16], **asdict(settings)}
    about |= {"reading": asdict(reading), "tuned": tuned.recipe if tuned else None}
    with resumable(out, about, overwrite) as checkpoint, single_threaded():
        if "forms" not in checkpoint.arrays:
            checkpoint.keep((yield from _examples(files, reading.of(settings.kind), workers)))
        for reason in checkpoint.arrays["skipped"].tolist():
            skip(reason)
        model = yield from _train_model(settings, tuned, about, checkpoint)
        with new_file(out, overwrite) as stream:
            model.save(stream)
    return model


def _train_model(
    settings: CloudTraining, tuned: CloudModel | None, about: dict[str, Any], checkpoint: Checkpoint
) -> Job[CloudModel]:
    """The encoder and then the GAN, on the examples in the checkpoint."""
    forms, clouds, length = (checkpoint.arrays[name] for name in ("forms", "clouds", "length"))
    model = _start(forms, settings, tuned)
    effort = settings.effort * (_TUNING if tuned else 1)
    plan = GAN_PLANS[model.recipe["name"]]
    seed = settings.seed
    steps = max(round(effort * _ENCODER_STEPS), 1)
    constructor = yield from train_encoder(
        model.constructor, clouds, model.known, steps, seed, checkpoint
    )
    real = model.known
    if plan.raw:
        boxes = (Box.of(1, form[:2]) for form in forms)
        real = raw_outputs(np.array([b.leave(c) for b, c in zip(boxes, clouds, strict=True)]))
    start = (model.generator, model.discriminator)
    steps = plan.steps(len(real), effort)
    networks = yield from train_gan(start, real, constructor, plan, steps, seed, checkpoint)
    recipe = about | {"name": model.recipe["name"], "shapes": len(forms), "steps": steps}
    return CloudModel(settings.kind, float(length), constructor, *networks, model.known, recipe)
