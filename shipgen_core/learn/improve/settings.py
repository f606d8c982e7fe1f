"""What a run of the loop is asked to do."""

from dataclasses import dataclass

from ...analysis.condition import SPEED
from ...geometry.hull import LENGTH_RANGE
from ...options import check_options, option


@dataclass(frozen=True)
class Loop:
    rounds: int = option(3, "with a retraining between each two", range=(1, 100), whole=True)
    count: int = option(1080, "designs in each round", range=(4, 100_000), whole=True)
    keep: float = option(0.3, "the best share of them is kept", range=(0.01, 1))
    niches: int = option(
        8,
        "kinds of design, each of which keeps its own best; the paper has 1",
        range=(1, 100),
        whole=True,
    )
    replace: float = option(
        0.5, "the share of the training set that they replace; the paper's is 0.1", range=(0.01, 1)
    )
    evaluator: str = option(
        "fast",
        "OpenFOAM runs for all designs, or for those that the fast one has screened",
        choices=("fast", "cfd", "screened"),
    )
    drag: str = option("total", "of a hull; viscous leaves out waves", choices=("total", "viscous"))
    length: float | None = option(
        None, "of every design (default: the model's)", unit="m", range=LENGTH_RANGE
    )
    draft: float | None = option(
        None, "or a body's height (default: the first round's median)", unit="m", range=(1e-4, 1e3)
    )
    volume: float | None = option(
        None, "displaced (default: the first round's median)", unit="m³", range=(1e-9, 1e8)
    )
    speed: float | None = None  # m/s; by default, Fn 0.28
    effort: float = option(1.0, "multiplies the steps of each retraining", range=(0.001, 100))
    seed: int = option(0, "the same seed gives the same run", range=(0, 2**32 - 1), whole=True)

    def __post_init__(self) -> None:
        check_options(self)
        if self.speed is not None:
            SPEED.check("speed", self.speed)
