"""Finding OpenFOAM, and running one of its programs as a job."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from ...errors import MachineFault, ShipGenError

INSTALL = (
    "OpenFOAM was not found. Install it with `micromamba create -p FOLDER -c conda-forge "
    "openfoam=2412` and set SHIPGEN_OPENFOAM to that folder, or with `apt install openfoam`"
)
_POLL = 0.05  # s
# Exit statuses that no design causes: SIGHUP, SIGINT, SIGILL, SIGKILL, SIGTERM, SIGXFSZ, and a
# program or library that cannot be loaded.
_STOPPED = (-1, -2, -4, -9, -15, -25, 126, 127)
_FULL_DISK = 1e6  # bytes free


class Failed(ShipGenError):
    """The run of one design failed, which says nothing of the next."""


class TimedOut(Failed):
    """It might succeed with a longer time limit."""


def find() -> tuple[Path, dict[str, str]]:
    """The folder of OpenFOAM's programs, and the environment that they need."""
    home = os.environ.get("SHIPGEN_OPENFOAM")
    solver = shutil.which("simpleFoam", path=Path(home, "bin") if home else None)
    if not solver:
        raise MachineFault(f"SHIPGEN_OPENFOAM is {home}, but {INSTALL}" if home else INSTALL)
    programs = Path(solver).absolute().parent
    environment = dict(os.environ)
    for project in (programs.parent, programs.parent / "share/openfoam"):  # conda's, Debian's
        if (project / "etc/controlDict").exists():
            environment["WM_PROJECT_DIR"] = str(project)
    return programs, environment


def log_of(case: Path, program: str) -> str:
    return (case / f"log.{program}").read_text(errors="replace")


def run(case: Path, deadline: float, program: str, *arguments: str) -> Generator[None, None, None]:
    """Yields while the program runs. It is killed at a `time.monotonic` deadline, or on closing."""
    programs, environment = find()
    with (case / f"log.{program}").open("wb") as log:
        process = subprocess.Popen(
            [programs / program, *arguments],
            cwd=case,
            env=environment | {"PWD": str(case)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        while process.returncode is None:
            if time.monotonic() > deadline:
                raise TimedOut(f"the time limit ran out in {program}")
            yield
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL)
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        raise _failure(case, program, process.returncode)


def _failure(case: Path, program: str, status: int) -> ShipGenError:
    """The machine's fault, or the design's."""
    if shutil.disk_usage(case).free < _FULL_DISK:
        return MachineFault(f"{program} failed, because the disk of {case.parent} is full")
    log = log_of(case, program)
    if fatal := re.search(r"FOAM FATAL[^\n]*\s*([^\n]+)", log):
        reason = fatal[1]
    else:
        reason = "it diverged" if "sigFpe::sigHandler" in log else f"exit status {status}"
    if status in _STOPPED or program == "blockMesh":  # which meshes only the empty tank
        advice = "check the installation, and that there is memory enough"
        return MachineFault(f"OpenFOAM's {program} could not run here: {reason}", advice)
    return Failed(f"{program} failed: {reason}")
