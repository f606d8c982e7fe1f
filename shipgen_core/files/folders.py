"""A folder of results, which changes all at once and loses nothing that a user put there.

A hidden manifest holds the CRC-32 of each file that ShipGen wrote. Only a file that still has it
is ever removed.
"""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..atomic import move_beside, move_new, new_file, numbered, require_absent, scratch_name
from ..errors import ShipGenError
from ..locks import Busy, locked_folder
from .meshes import STAMPS

MANIFEST = ".shipgen.json"
SERIAL = r"(\d{3}|[1-9]\d{3,})"  # a number in a file's name, as in hull-007.stl


def _checksum(file: Path) -> int | None:
    return zlib.crc32(file.read_bytes()) if file.is_file() and not file.is_symlink() else None


def _headed(file: Path, mark: str) -> bool:
    with file.open("rb") as stream:
        return mark.encode() in stream.read(200)


def _from_version_0_2(file: Path) -> bool:
    """That version kept no manifest. It wrote stamped meshes in a series, and its report last."""
    report = file.with_name("report.html")
    if not (file.is_file() and report.is_file() and _headed(report, "<title>ShipGen")):
        return False
    is_mesh = file.suffix in (".stl", ".obj", ".ply") and file.name != "deviation.ply"
    previous = re.sub(SERIAL, lambda serial: f"{max(int(serial[0]) - 1, 0):03d}", file.name)
    return (
        file.stat().st_mtime <= report.stat().st_mtime
        and file.with_name(previous).exists()
        and (not is_mesh or _headed(file, STAMPS["m"]))
    )


def _tables_first(file: Path) -> tuple[bool, str]:
    return file.suffix not in (".csv", ".html"), file.name


@dataclass(frozen=True)
class ResultFolder:
    """A folder that this run has locked. `names` matches the files that its command may write."""

    path: Path
    names: re.Pattern[str]
    overwrite: bool
    renamed: dict[Path, Path] = field(default_factory=dict)  # a user's files that were in the way

    def present(self) -> list[Path]:
        files = (file for file in self.path.iterdir() if self.names.fullmatch(file.name))
        return sorted(files, key=_tables_first)

    @contextmanager
    def new_files(self) -> Iterator[Path]:
        """A scratch folder, whose files take the place of an earlier run's once all are whole."""
        draft = scratch_name(self.path)
        draft.mkdir()
        try:
            yield draft
            try:
                self._commit(draft)
            except OSError as error:
                kept = next(path for path in numbered(self.path / "unsaved") if not path.exists())
                draft.rename(kept)
                cause = f"{self.path} could not be updated ({error})"
                raise ShipGenError(cause, f"the new results are in {kept}") from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _manifest(self) -> dict[str, int | None]:
        if not (self.path / MANIFEST).exists():
            return {
                file.name: _checksum(file) for file in filter(_from_version_0_2, self.present())
            }
        try:
            return dict(json.loads((self.path / MANIFEST).read_bytes())["files"])
        except (ValueError, KeyError, TypeError):  # damaged, so no file counts as ours
            return {}

    def _commit(self, draft: Path) -> None:
        """Old files leave and then new ones arrive, and a failure undoes every move.

        Tables leave first and arrive last, so even a kill leaves none beside another run's meshes.
        """
        listed = self._manifest()
        new = sorted(draft.iterdir(), key=_tables_first, reverse=True)
        written = {file.name: _checksum(file) for file in new}
        others = {name: code for name, code in listed.items() if not self.names.fullmatch(name)}
        old = scratch_name(self.path)
        old.mkdir()
        renamed = {}
        with ExitStack() as undo:
            undo.callback(old.rmdir)
            for file in self.present() if self.overwrite else ():
                if file.name in listed and listed[file.name] == _checksum(file):
                    undo.callback(file.rename(old / file.name).rename, file)
                elif file.name in written:
                    renamed[file] = move_beside(file, file)
                    undo.callback(renamed[file].rename, file)
            for file in new:
                move_new(file, self.path / file.name)
                undo.callback((self.path / file.name).rename, file)
            with new_file(self.path / MANIFEST, overwrite=True) as stream:
                stream.write(json.dumps({"format": 1, "files": others | written}).encode())
            undo.pop_all()
        shutil.rmtree(old, ignore_errors=True)
        self.renamed.update(renamed)


@contextmanager
def result_folder(path: Path, names: re.Pattern[str], overwrite: bool) -> Iterator[ResultFolder]:
    """Take a folder before the work starts, so that no refusal comes after it."""
    with locked_folder(path):
        folder = ResultFolder(path, names, overwrite)
        for file in () if overwrite else folder.present():
            require_absent(file)
        yield folder


def _unused(path: Path) -> bool:
    """It holds nothing, or only the scratch files of a run that has yet to finish or was killed."""
    if not path.is_dir():
        return not os.path.lexists(path)
    return all(file.name.startswith(".shipgen") for file in path.iterdir())


@contextmanager
def unused_folder(name: str, names: re.Pattern[str]) -> Iterator[ResultFolder]:
    """The first of `name`, `name-2` and so on that holds no results, and that no run has taken."""
    for path in filter(_unused, numbered(Path(name))):
        with ExitStack() as taken:
            try:
                taken.enter_context(locked_folder(path))
            except Busy:
                continue
            if _unused(path):  # another run may just have finished there
                yield ResultFolder(path, names, overwrite=False)
                return
