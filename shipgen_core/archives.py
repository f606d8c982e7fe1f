"""Models, checkpoints and data shards are `.npz` archives. Nothing is ever unpickled."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from .errors import ShipGenError

MAX_BYTES = 4e9


def read_arrays(path: Path, what: str) -> dict[str, Any]:
    """Every array in the archive; `what` says what it should have been, if it is not one."""
    with path.open("rb") as stream:
        try:
            with np.lib.npyio.NpzFile(stream) as archive:
                if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MAX_BYTES:
                    raise ValueError("it is too large")
                return dict(archive)
        except Exception as error:  # a damaged archive raises whatever it meets
            raise ShipGenError(f"{path} is not {what}") from error


def write_networks(
    stream: IO[bytes], about: dict[str, Any], networks: Mapping[str, Any], **tables: Any
) -> None:
    """Networks are kept in half precision, and tables as they are."""
    arrays = {
        f"{network}.{name}": array.astype(np.float16)
        for network, weights in networks.items()
        for name, array in weights.items()
    }
    np.savez(stream, about=json.dumps(about), **tables, **arrays)


@contextmanager
def read_networks(
    path: Path, what: str, key: str, version: int
) -> Iterator[tuple[dict[str, Any], dict[str, Any], dict[str, Any]]]:
    """The same three back, if `about[key]` is this version. A missing part is a fault."""
    tables, networks = read_arrays(path, what), dict[str, Any]()
    try:
        about = json.loads(str(tables["about"]))
        if about[key] == version:
            for entry in filter(lambda entry: "." in entry, tables):
                network, name = entry.split(".")
                networks.setdefault(network, {})[name] = tables[entry].astype(np.float32)
            yield about, networks, tables
            return
    except (ValueError, KeyError, TypeError) as error:
        raise ShipGenError(f"{path} is not {what}") from error
    raise ShipGenError(f"{path} has model format {about[key]}; update ShipGen")
