"""A trained GAN with its mesh constructor, and their `.npz` file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from ...archives import read_networks, write_networks
from ..diffusion.network import Weights
from .boxed import POINTS
from .constructor import Constructor
from .networks import dense

FORMAT = 1
KINDS = ("hull", "body")
_SHIPPED = Path(__file__).parent / "hulls.npz"


@dataclass(frozen=True)
class CloudModel:
    kind: str
    length: float  # m; the median of its training shapes
    constructor: Constructor
    generator: Weights
    discriminator: Weights
    known: np.ndarray  # (n, k): the codes of its training shapes
    recipe: dict[str, Any]  # how it was trained

    @property
    def raw(self) -> bool:
        """Whether the generator gives points, as the paper's does, in place of a code."""
        return self.recipe["name"] == "paper"

    def outputs(self, latents: np.ndarray) -> np.ndarray:
        return dense(self.generator, latents.astype(np.float32))

    def codes(self, outputs: np.ndarray) -> np.ndarray:
        if not self.raw:
            return outputs
        return np.array([self.constructor.encode(c) for c in outputs.reshape(-1, POINTS, 3)])

    def save(self, stream: IO[bytes]) -> None:
        about = {"cloud_format": FORMAT, "kind": self.kind, "length": self.length}
        networks = {
            "generator": self.generator,
            "discriminator": self.discriminator,
            "encoder": self.constructor.encoder,
            "shapes": {"modes": self.constructor.modes, "known": self.known},
        }
        write_networks(
            stream, about | {"recipe": self.recipe}, networks, mean=self.constructor.mean
        )


def _load(path: Path | str) -> CloudModel:
    what = "a model written by `shipgen cloud train`"
    with read_networks(Path(path), what, "cloud_format", FORMAT) as (about, networks, tables):
        shapes = networks["shapes"]
        return CloudModel(
            about["kind"],
            about["length"],
            Constructor(tables["mean"], shapes["modes"], networks["encoder"]),
            networks["generator"],
            networks["discriminator"],
            shapes["known"],
            about["recipe"],
        )


@cache
def _shipped() -> CloudModel:
    return _load(_SHIPPED)


def cloud_model(path: Path | str | None) -> CloudModel:
    """One that `shipgen cloud train` or `shipgen improve` wrote, or the shipped one."""
    return _shipped() if path is None else _load(path)
