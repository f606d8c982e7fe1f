"""Files that appear whole or not at all, and replace nothing unasked."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from .errors import MachineFault, ShipGenError


def scratch_name(folder: Path) -> Path:
    return folder / f".shipgen-{uuid.uuid4().hex[:12]}.part"


def numbered(path: Path) -> Iterator[Path]:
    """`hull.stl`, `hull-2.stl`, `hull-3.stl` and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def require_writable(folder: Path) -> None:
    """Find out, before any work, whether files can be made there. It need not exist yet."""
    nearest = next(filter(os.path.lexists, [folder, *folder.absolute().parents]), folder)
    if nearest.is_file():
        raise ShipGenError(f"{nearest} is a file, not a folder")
    probe = scratch_name(nearest)
    try:
        probe.touch()
    except OSError as error:
        raise MachineFault(f"{folder} cannot be written to: {error.strerror}") from error
    probe.unlink()


def require_absent(path: Path) -> None:
    if os.path.lexists(path):
        raise ShipGenError(f"{path} exists already", "choose another name, or ask to overwrite it")


def require_free(path: Path, overwrite: bool) -> None:
    """Find out, before any work, whether this file may be written, and can be."""
    require_writable(path.parent)
    if path.is_dir():
        raise ShipGenError(f"{path} is a folder, not a file")
    if not overwrite:
        require_absent(path)


def move_new(file: Path, path: Path) -> None:
    """Rename a file, or raise FileExistsError. Of two that race for a name, only one gets it."""
    try:
        os.link(file, path, follow_symlinks=False)
    except (OSError, NotImplementedError):  # perhaps there are no hard links, as on exFAT
        path.touch(exist_ok=False)
        try:
            file.replace(path)
        except BaseException:
            path.unlink()
            raise
    else:
        file.unlink()


def move_beside(file: Path, path: Path) -> Path:
    """Rename a file to the first of the `numbered` names that is free."""
    names = numbered(path)
    while True:
        with suppress(FileExistsError):
            move_new(file, name := next(names))
            return name


@contextmanager
def new_path(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """A scratch name, whose file takes the name `path` once it is complete.

    If another program has taken that name meanwhile, both files are kept, and the error says where.
    """
    require_free(path, overwrite)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = scratch_name(path.parent)
    try:
        yield draft
        with draft.open("r+b") as stream:
            os.fsync(stream.fileno())
        if overwrite:
            draft.replace(path)
        elif (kept := move_beside(draft, path)) != path:
            raise ShipGenError(f"{path} appeared during the work, so the result is in {kept}")
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_file(path: Path, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """The same, as a binary stream."""
    with new_path(path, overwrite) as draft, draft.open("wb") as stream:
        yield stream
