"""Generating from Python."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..geometry.arrays import Array
from ..jobs import finish
from ..learn.diffusion.model import Model, load_model, shipped_model
from .fleet import Fleet
from .pipeline import design
from .propose import raw_vectors
from .request import Request


def prepare(request: Request, model: Path | str | None = None) -> tuple[Request, Model]:
    """The request with its seed settled, and its model. A model file brings its own space."""
    loaded = shipped_model(request.space) if model is None else load_model(model)
    seed = secrets.randbelow(10**6) if request.seed is None else request.seed
    return replace(request, seed=seed, space=loaded.space), loaded


def generate(count: int = 16, *, model: Path | str | None = None, **request: Any) -> Fleet:
    """Checked, measured hulls, best first. The keywords are the fields of `Request`."""
    return finish(design(*prepare(Request(count, **request), model)))


def sample(count: int = 16, *, model: Path | str | None = None, **request: Any) -> Array:
    """The sampler's own vectors, with no repair, filter or measures."""
    return finish(raw_vectors(*prepare(Request(count, **request), model)))
