"""Mesh, solve and check one case. Each is kept under a hash of its files, and never rerun."""

import hashlib
import json
import re
import shutil
import tempfile
import time
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from ...atomic import new_file, require_writable
from ...errors import MachineFault
from ...jobs import Job, Progress
from ..water import friction_coefficient
from . import openfoam
from .case import PRESETS, Body, Flow, case_files
from .openfoam import Failed, log_of

FORMAT = 1
_RESULT = "result.json"
_MOST_NON_ORTHOGONALITY = 88.0  # degrees
_AREA = (0.9, 1.1)  # the mesh's wetted area, over the body's


@dataclass(frozen=True)
class Simulation:
    """Coefficients are forces over ½ρU² times the wetted area."""

    drag_coefficient: float
    friction_coefficient: float
    pressure_coefficient: float
    lift_coefficient: float | None  # None for a double body
    form_factor: float  # 1 + k: the drag over that of the ITTC-57 line
    wetted_area: float  # m²
    reynolds: float
    cells: int
    non_orthogonality: float  # the worst, in degrees
    drift: float  # of the drag, between the last two tenths of the iterations
    case: str = ""  # its folder


def _mesh_quality(case: Path, area: float) -> tuple[int, float]:
    """The cells and their worst non-orthogonality, if the mesh is fit to solve on."""
    log = log_of(case, "checkMesh")
    cells = re.search(r"cells:\s+(\d+)", log)
    angle = re.search(r"non-orthogonality Max: (\S+)", log)
    if not cells or not angle or "negative cell volume" in log or "Open cells found" in log:
        raise Failed("the mesh has broken cells")
    non_orthogonality = float(angle[1])
    if non_orthogonality > _MOST_NON_ORTHOGONALITY:
        raise Failed(f"the mesh has faces {non_orthogonality:.0f}° from orthogonal")
    meshed = re.search(r"total area\s*=\s*(\S+)", log_of(case, "postProcess"))
    share = float(meshed[1]) / area if meshed else 0
    if not _AREA[0] < share < _AREA[1]:
        raise Failed(f"the mesh has {share:.0%} of the wetted area: it leaks, or is too coarse")
    return int(cells[1]), non_orthogonality


def _forces(case: Path) -> np.ndarray:
    """(iterations, 3, 3): total, pressure and viscous forces. Some versions bracket each."""
    lines = (case / "postProcessing/forces/0/force.dat").read_text().splitlines()
    return np.loadtxt([re.sub("[()]", " ", line) for line in lines])[:, 1:10].reshape(-1, 3, 3)


def _solve(case: Path, body: Body, flow: Flow, stretch: float) -> Job[Simulation]:
    deadline = time.monotonic() + flow.time_limit
    preset = PRESETS[flow.preset]
    steps = (
        ("blockMesh",),
        ("snappyHexMesh", "-overwrite"),
        ("transformPoints", "-scale", f"({stretch} 1 1)"),
        ("renumberMesh", "-overwrite"),
        ("checkMesh",),
        ("postProcess", "-func", "patchAverage(name=body,p)", "-time", "0"),
    )
    for done, step in enumerate(steps):
        with closing(openfoam.run(case, deadline, *step)) as running:
            yield from (Progress("Meshing", done, len(steps)) for _ in running)
    area = body.wetted_area / body.length**2 / (1 + body.symmetric)
    cells, non_orthogonality = _mesh_quality(case, area)
    with closing(openfoam.run(case, deadline, "simpleFoam")) as running:
        for _ in running:
            solved = log_of(case, "simpleFoam").count("\nTime = ")
            yield Progress("Solving", solved, preset.iterations)

    tenth = preset.iterations // 10
    coefficients = _forces(case) / (0.5 * area)
    before = coefficients[-2 * tenth : -tenth].mean(0)
    last = coefficients[-tenth:].mean(0)
    drag, pressure, friction = (-last[:, 0]).tolist()
    drift = abs(before[0, 0] / last[0, 0] - 1)
    if not drag > 0 or not drift < preset.drift:
        raise Failed(f"it did not converge: a drag coefficient of {drag:.3g} drifts by {drift:.1%}")
    return Simulation(
        drag_coefficient=drag,
        friction_coefficient=friction,
        pressure_coefficient=pressure,
        lift_coefficient=float(last[0, 2]) if body.waterline is None else None,
        form_factor=drag / float(friction_coefficient(np.array(flow.reynolds))),
        wetted_area=body.wetted_area,
        reynolds=flow.reynolds,
        cells=cells,
        non_orthogonality=non_orthogonality,
        drift=float(drift),
    )


def read_result(case: Path) -> Simulation:
    stored = json.loads((case / _RESULT).read_bytes())
    if stored["format"] != FORMAT:
        raise MachineFault(f"{case} has result format {stored['format']}; update ShipGen")
    return Simulation(**stored["result"])


def _keep(case: Path, kept: Path) -> None:
    if not (kept / _RESULT).exists():  # another run may have solved the same case meanwhile
        shutil.copytree(case, kept, dirs_exist_ok=True)


def simulate(body: Body, flow: Flow, cases: Path) -> Job[Simulation]:
    """Raises `Failed` if this design cannot be solved. Its case is kept in `cases` either way."""
    files, stretch = case_files(body, flow)
    kept = cases / hashlib.sha256(json.dumps(files).encode()).hexdigest()[:16]
    if (kept / _RESULT).exists():
        return replace(read_result(kept), wetted_area=body.wetted_area, case=str(kept))
    openfoam.find()
    require_writable(cases)
    # OpenFOAM refuses a path with spaces, so the case runs elsewhere.
    with tempfile.TemporaryDirectory(prefix="shipgen-") as scratch:
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text)
        try:
            result = yield from _solve(Path(scratch), body, flow, stretch)
        except Failed as error:
            _keep(Path(scratch), kept)
            raise type(error)(f"{error}; its logs are in {kept}") from error
        _keep(Path(scratch), kept)
    with new_file(kept / _RESULT, overwrite=True) as stream:
        stream.write(json.dumps({"format": FORMAT, "result": asdict(result)}, indent=1).encode())
    return replace(result, case=str(kept))
