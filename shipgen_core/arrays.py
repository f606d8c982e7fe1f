"""Models, checkpoints and data shards are `.npz` archives. Nothing is ever unpickled."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from .errors import ShipGenError


def read_arrays(path: Path, what: str) -> dict[str, Any]:
    """Every array in the archive; `what` says what it should have been, if it is not one."""
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            return dict(archive)
    except (ValueError, zipfile.BadZipFile) as error:
        raise ShipGenError(f"{path} is not {what}") from error
