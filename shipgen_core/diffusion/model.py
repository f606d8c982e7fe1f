"""A trained model of one design space, and its `.npz` file."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..arrays import read_arrays
from ..errors import ShipGenError
from ..hull.checks import Grade
from .network import Weights
from .normaliser import Normaliser
from .regressor import Regressor

FORMAT = 1
SPACES: dict[str, Grade] = {"fair": "fair", "shipd": "feasible"}  # the grade that defines each
_SHIPPED = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Model:
    """`classifier` gives a logit for each way in which a vector can fall outside the space."""

    space: str
    normaliser: Normaliser
    denoiser: Weights
    classifier: Weights
    regressor: Regressor
    recipe: dict[str, Any]  # how it was trained

    def save(self, stream: IO[bytes]) -> None:
        regressor = self.regressor
        about = {
            "format": FORMAT,
            "space": self.space,
            "relative": self.normaliser.relative,
            "labels": regressor.names,
            "recipe": self.recipe,
        }
        networks = {
            "denoiser": self.denoiser,
            "classifier": self.classifier,
            "regressor": regressor.weights,
        }
        arrays: dict[str, Any] = {
            f"{network}.{name}": array.astype(np.float16)
            for network, weights in networks.items()
            for name, array in weights.items()
        }
        np.savez(
            stream,
            about=json.dumps(about),
            quantiles=self.normaliser.quantiles,
            mean=regressor.mean,
            deviation=regressor.deviation,
            errors=regressor.errors,
            **arrays,
        )


def _from_arrays(about: dict[str, Any], arrays: dict[str, Any]) -> Model:
    def network(prefix: str) -> Weights:
        return {
            name.removeprefix(prefix): array.astype(np.float32)
            for name, array in arrays.items()
            if name.startswith(prefix)
        }

    tables = (arrays[name] for name in ("mean", "deviation", "errors"))
    return Model(
        space=about["space"],
        normaliser=Normaliser(arrays["quantiles"], about["relative"]),
        denoiser=network("denoiser."),
        classifier=network("classifier."),
        regressor=Regressor(network("regressor."), tuple(about["labels"]), *tables),
        recipe=about["recipe"],
    )


def load_model(path: Path | str) -> Model:
    """Read a model that `shipgen train` wrote."""
    what = "a model written by `shipgen train`"
    arrays = read_arrays(Path(path), what)
    try:
        about = json.loads(str(arrays["about"]))
        if about["format"] == FORMAT:
            return _from_arrays(about, arrays)
    except (ValueError, KeyError) as error:
        raise ShipGenError(f"{path} is not {what}") from error
    raise ShipGenError(f"{path} has model format {about['format']}; update ShipGen")


@cache
def shipped_model(space: str) -> Model:
    return load_model(_SHIPPED / f"{space}.npz")
