"""What lets a training run carry on after it was stopped."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...archives import read_arrays
from ...atomic import new_file, require_free
from ...errors import ShipGenError
from ...locks import locked_file

FORMAT = 1
SECONDS = 30.0


class Checkpoint:
    """Every network's weights, optimiser state and step, in one `.npz`; or, with no path, none."""

    def __init__(self, path: Path | None, recipe: dict[str, Any]) -> None:
        self.path = path
        self.saved = time.monotonic()
        about = json.dumps({"format": FORMAT, **recipe})
        self.arrays: dict[str, Any] = {"about": about}
        if path and path.exists():
            self.arrays = read_arrays(path, "a checkpoint")
            if str(self.arrays.get("about")) != about:
                raise ShipGenError(f"{path} is from training with other data or settings")

    def restore(self, network: str, tensors: dict[str, torch.Tensor]) -> int:
        """Load a network's saved tensors in place, and return the steps that it has taken."""
        steps = int(self.arrays.get(f"{network}/steps", 0))
        for name, tensor in tensors.items() if steps else ():
            tensor.data.copy_(torch.as_tensor(self.arrays[f"{network}/{name}"]))
        return steps

    def keep(self, arrays: dict[str, Any]) -> None:
        self.arrays |= arrays
        if self.path:
            with new_file(self.path, overwrite=True) as stream:
                np.savez(stream, **self.arrays)
        self.saved = time.monotonic()

    def save(self, network: str, tensors: dict[str, torch.Tensor], step: int, last: int) -> None:
        """At the last step, and otherwise now and then."""
        if step == last or time.monotonic() - self.saved > SECONDS:
            arrays = {f"{network}/{name}": t.numpy(force=True) for name, t in tensors.items()}
            self.keep(arrays | {f"{network}/steps": step})


@contextmanager
def resumable(out: Path, recipe: dict[str, Any], overwrite: bool) -> Iterator[Checkpoint]:
    """The checkpoint of the one run that may train the model `out`. Success removes it."""
    require_free(out, overwrite)
    path = out.with_suffix(".checkpoint.npz")
    with locked_file(path):
        yield Checkpoint(path, recipe)
        path.unlink()


def moments(optimiser: torch.optim.Optimizer, weights: dict[str, Any]) -> dict[str, torch.Tensor]:
    """The optimiser's state by name. A step of size zero makes it create that state."""
    optimiser.param_groups[0]["lr"] = 0.0
    for weight in weights.values():
        weight.grad = torch.zeros_like(weight)
    optimiser.step()
    return {
        f"{name}.{key}": tensor
        for name, weight in weights.items()
        for key, tensor in optimiser.state[weight].items()
    }
