"""How large the networks are, and how long they train."""

from dataclasses import dataclass

from ..options import check_options, option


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
