"""Fitting a cloud, and the folder that `fit` writes."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..design.fitting import Fit, fit_scan
from ..errors import ShipGenError
from ..jobs import finish
from ..report.deviation import colours, deviation_map
from ..report.page import page, paragraph, picture
from ..report.subject import subject
from ..report.summary import figure
from ..survey.axes import Reading
from ..survey.scan import scan
from . import cad
from .atomic import new_files, require_free
from .geometry import export, write_cloud
from .surfaces import read_scan
from .tables import write_hulls
from .text import naming

FILES = ("hull.obj", "cage.obj", "hull.step", "hulls.csv", "deviation.ply", "report.html")


def fit(cloud: ArrayLike | Path | str, parameters: bool = True, **reading: Any) -> Fit:
    """Fit (n, 3) points, or a file of them. The keywords are `units`, `up`, `bow` and `scale`."""
    if not isinstance(cloud, Path | str):
        return finish(fit_scan(scan(cloud, Reading(**reading)), parameters))
    points = read_scan(Path(cloud), Reading(**reading))
    with naming(Path(cloud)):
        return finish(fit_scan(points, parameters))


def findings(result: Fit) -> list[str]:
    def distance(rms: float) -> str:
        return f"{figure(rms, 3)} m RMS ({rms / result.surface.net.length:.3%} of the length)"

    lines = [
        f"{str(result.source).capitalize()}.",
        f"The points lie {distance(result.rms)} from the fitted surface.",
    ]
    if result.parameter_rms is not None:
        lines.append(
            f"They lie {distance(result.parameter_rms)} from the nearest 45-parameter hull."
        )
    return lines + [f"Note: {warning}." for warning in result.warnings]


def earlier_fit(folder: Path, overwrite: bool) -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise ShipGenError(f"{folder} is a file, not a folder")
    for name in FILES:
        require_free(folder / name, overwrite)
    return [folder / name for name in FILES]


def save_fit(result: Fit, folder: Path | str, overwrite: bool = False) -> None:
    """Write the mesh, the cage, the parameters, the deviation map and, with cadquery, the solid."""
    with new_files(Path(folder), replacing=earlier_fit(Path(folder), overwrite)) as draft:
        export(draft / "hull.obj", result.surface)
        export(draft / "cage.obj", result.surface, cage=True)
        if cad.available():
            export(draft / "hull.step", result.surface)
        if result.parameters is not None:
            write_hulls(
                draft / "hulls.csv",
                result.parameters,
                {"deviation": np.ravel(result.parameter_rms or 0)},
            )
        write_cloud(draft / "deviation.ply", "ply", result.points, colours(result.deviations)[0])
        drawn = subject(result.surface)
        parts = [
            *map(paragraph, findings(result)),
            f'<div class="map">{deviation_map(result.points, result.deviations)}</div>',
        ]
        parts += [picture(drawn, 0.5 * drawn.depth), drawn.lines_plan().svg()]
        (draft / "report.html").write_bytes(page("ShipGen fit", parts).encode())
