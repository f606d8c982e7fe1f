"""A trained model of one design space, and its `.npz` file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

from ...archives import read_networks, write_networks
from ...forms.parametric import ParametricForm
from ...forms.spaces import SPACES
from .network import Weights
from .normaliser import Normaliser
from .regressor import Regressor

FORMAT = 1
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

    @property
    def form(self) -> ParametricForm:
        return self.normaliser.form

    def save(self, stream: IO[bytes]) -> None:
        regressor = self.regressor
        about = {
            "format": FORMAT,
            "space": self.space,
            "relative": self.form.relative,
            "labels": regressor.names,
            "recipe": self.recipe,
        }
        networks = {
            "denoiser": self.denoiser,
            "classifier": self.classifier,
            "regressor": regressor.weights,
        }
        write_networks(
            stream,
            about,
            networks,
            quantiles=self.normaliser.quantiles,
            mean=regressor.mean,
            deviation=regressor.deviation,
            errors=regressor.errors,
        )


def load_model(path: Path | str) -> Model:
    """Read a model that `shipgen train` wrote."""
    what = "a model written by `shipgen train`"
    with read_networks(Path(path), what, "format", FORMAT) as (about, networks, tables):
        statistics = (tables[name] for name in ("mean", "deviation", "errors"))
        return Model(
            space=about["space"],
            normaliser=Normaliser(tables["quantiles"], SPACES[about["space"]]),
            denoiser=networks["denoiser"],
            classifier=networks["classifier"],
            regressor=Regressor(networks["regressor"], tuple(about["labels"]), *statistics),
            recipe=about["recipe"],
        )


@cache
def shipped_model(space: str) -> Model:
    return load_model(_SHIPPED / f"{space}.npz")
