"""Files and folders that appear whole or not at all."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import ShipGenError


def _draft_of(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".shipgen-{uuid.uuid4().hex[:12]}.part")


def require_free(path: Path, overwrite: bool) -> None:
    """Refuse to touch an existing file unasked."""
    if path.exists() and not overwrite:
        raise ShipGenError(f"{path} exists already; choose another name, or ask to overwrite it")


def earlier_files(folder: Path, names: re.Pattern[str], overwrite: bool) -> list[Path]:
    """The files of an earlier run in `folder`, refusing to go on unless they may be replaced."""
    if folder.exists() and not folder.is_dir():
        raise ShipGenError(f"{folder} is a file, not a folder")
    earlier = [file for file in sorted(folder.glob("*"))[::-1] if names.fullmatch(file.name)]
    for file in earlier:
        require_free(file, overwrite)
    return earlier


@contextmanager
def new_path(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """A scratch name, whose file takes the name `path` once it is complete."""
    require_free(path, overwrite)
    draft = _draft_of(path)
    try:
        yield draft
        with draft.open("r+b") as stream:
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_file(path: Path, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """The same, as a binary stream."""
    with new_path(path, overwrite) as draft, draft.open("wb") as stream:
        yield stream


@contextmanager
def new_files(folder: Path, replacing: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` once all of them are complete."""
    draft = _draft_of(folder / "any")
    draft.mkdir()
    try:
        yield draft
        moved = {file.replace(folder / file.name) for file in sorted(draft.iterdir())}
        for file in set(replacing) - moved:
            file.unlink(missing_ok=True)
    finally:
        shutil.rmtree(draft)
