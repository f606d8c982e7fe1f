"""One run at a time writes to a place. The system frees its lock however that run ends."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

from .atomic import require_writable
from .errors import ShipGenError


class Busy(ShipGenError):
    """Another run is writing there."""


if sys.platform == "win32":
    import msvcrt

    def _lock(stream: IO[bytes]) -> None:
        msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)

    def _release(stream: IO[bytes], lock: Path) -> None:
        stream.close()
        with suppress(OSError):  # another run has it open by now
            lock.unlink()

else:
    import fcntl

    def _lock(stream: IO[bytes]) -> None:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _release(stream: IO[bytes], lock: Path) -> None:
        lock.unlink(missing_ok=True)
        stream.close()


def _acquire(lock: Path, place: Path) -> IO[bytes]:
    """The lock file, open and locked. A run that is just ending may remove it, so this retries."""
    while True:
        lock.parent.mkdir(parents=True, exist_ok=True)
        stream = lock.open("ab")
        try:
            _lock(stream)
        except (BlockingIOError, PermissionError):
            stream.close()
            advice = "wait for it to end, or write somewhere else"
            raise Busy(f"another run is writing to {place}", advice) from None
        except OSError:  # some network drives have no locks; `move_new` still replaces nothing
            return stream
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(stream.fileno()), lock.stat()):
                return stream
        stream.close()


@contextmanager
def _locked(lock: Path, place: Path) -> Iterator[None]:
    require_writable(lock.parent)
    made = [folder for folder in lock.parents if not folder.exists()]
    stream = _acquire(lock, place)
    try:
        yield
    finally:
        _release(stream, lock)
        for folder in made:
            with suppress(OSError):  # it stays if anything was written
                folder.rmdir()


def locked_folder(folder: Path) -> AbstractContextManager[None]:
    """Raises `Busy` at once if another run has it."""
    return _locked(folder / ".shipgen.lock", folder)


def locked_file(path: Path) -> AbstractContextManager[None]:
    """The same for a file, which need not exist."""
    code = zlib.crc32(os.fsencode(path.name.lower()))
    return _locked(path.parent / f".shipgen-{code:08x}.lock", path)
