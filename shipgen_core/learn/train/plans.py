"""How large the networks are, and how long they train."""

from dataclasses import dataclass

from ...options import check_options, option
from ..gan.model import KINDS


@dataclass(frozen=True)
class Plan:
    """For one network."""

    width: int
    hidden: int
    blocks: int
    steps: int
    batch: int = 512
    rate: float = 4e-3


PRESETS = {
    "full": {
        "denoiser": Plan(160, 192, 5, steps=24000),
        "classifier": Plan(96, 128, 5, steps=42000),
        "regressor": Plan(96, 128, 8, steps=40000),
    },
    "tiny": dict.fromkeys(("denoiser", "classifier", "regressor"), Plan(48, 64, 1, 150, 256, 1e-2)),
}


@dataclass(frozen=True)
class Training:
    preset: str = option("full", "full made the shipped models", choices=tuple(PRESETS))
    seed: int = option(0, "seed of the weights and batches", range=(0, 2**32 - 1), whole=True)
    device: str = option("auto", "auto takes a CUDA GPU if any", choices=("auto", "cpu", "cuda"))

    def __post_init__(self) -> None:
        check_options(self)


@dataclass(frozen=True)
class GanPlan:
    """A GAN. The widths are those of hidden layers."""

    raw: bool  # the generator gives points, and not a code for the constructor
    generator: tuple[int, ...]
    each: tuple[int, ...]  # the discriminator's layers for each point
    head: tuple[int, ...]
    seen: int  # points of each cloud, in a step
    batch: int
    rate: float

    def steps(self, shapes: int, effort: float) -> int:
        """The paper trains for 30 epochs."""
        return max(round(effort * (30 * shapes / self.batch if self.raw else 10_000)), 1)


GAN_PLANS = {
    "morph": GanPlan(False, (256, 256, 256), (24, 32), (256, 256), seen=16, batch=128, rate=1e-3),
    "paper": GanPlan(True, (256, 512, 1025), (64, 128, 1024), (512, 256), 256, 32, rate=1e-3),
}


@dataclass(frozen=True)
class CloudTraining:
    kind: str = option("hull", "a body keeps its file's axes, and is immersed", choices=KINDS)
    recipe: str = option("morph", "ours, or the paper's GAN", choices=tuple(GAN_PLANS))
    effort: float = option(1.0, "multiplies the steps", range=(0.001, 100))
    seed: int = option(0, "seed of the weights and batches", range=(0, 2**32 - 1), whole=True)

    def __post_init__(self) -> None:
        check_options(self)
