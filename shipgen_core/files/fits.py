"""Fitting a cloud, and the folder that `fit` writes."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..design.fitting import CONSTRUCTOR, Fit, fit_scan
from ..errors import naming
from ..forms.hulls import point_cloud
from ..geometry.hull import Hull
from ..geometry.net_surface import NetSurface
from ..jobs import finish
from ..learn.gan.model import cloud_model
from ..reconstruct.reading import OUR_AXES, Reading
from ..reconstruct.scan import scan
from ..report.deviation import colours, deviation_map
from ..report.lines import lines_plan
from ..report.page import page, paragraph, picture
from ..report.summary import figure
from . import cad
from .folders import ResultFolder, result_folder
from .geometry import export
from .surfaces import SAMPLED, read_scan
from .tables import write_hulls

OURS = re.compile(r"(hull|cage)\.obj|hull\.step|hulls\.csv|deviation\.ply|report\.html")


def fit(
    cloud: ArrayLike | Hull | Path | str,
    parameters: bool = True,
    constructor: str = "auto",
    model: Path | str | None = None,
    **reading: Any,
) -> Fit:
    """Fit (n, 3) points, a file of them, or a hull. The keywords are those of `Reading`."""
    CONSTRUCTOR.check("constructor", constructor)
    how = Reading(**reading).of("hull" if model is None else cloud_model(model).kind)
    if isinstance(cloud, Hull):
        cloud, how = point_cloud(cloud, SAMPLED), OUR_AXES
    if not isinstance(cloud, Path | str):
        return finish(fit_scan(scan(cloud, how), parameters, constructor, model))
    points = read_scan(Path(cloud), how)
    with naming(Path(cloud)):
        return finish(fit_scan(points, parameters, constructor, model))


def findings(result: Fit) -> list[str]:
    def distance(rms: float) -> str:
        return f"{figure(rms, 3)} m RMS ({rms / result.surface.length:.3%} of the length)"

    made = "fitted surface" if isinstance(result.surface, NetSurface) else "morphed sphere"
    lines = [
        f"{str(result.source).capitalize()}.",
        f"The points lie {distance(result.rms)} from the {made}.",
    ]
    if result.parameter_rms is not None:
        lines.append(
            f"They lie {distance(result.parameter_rms)} from the nearest 45-parameter hull."
        )
    return lines + [f"Note: {warning}." for warning in result.warnings]


def save_fit(result: Fit, folder: Path | str, overwrite: bool = False) -> None:
    """Write the mesh, the cage, the parameters, the deviation map and, with cadquery, the solid."""
    with result_folder(Path(folder), OURS, overwrite) as taken:
        write_fit(result, taken)


def write_fit(result: Fit, folder: ResultFolder) -> None:
    import trimesh  # slow to import, and absent inside Blender and FreeCAD

    with folder.new_files() as draft:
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
        trimesh.PointCloud(result.points, colours(result.deviations)[0]).export(
            draft / "deviation.ply"
        )
        drawn = Hull(result.surface)
        parts = [
            *map(paragraph, findings(result)),
            f'<div class="map">{deviation_map(result.points, result.deviations)}</div>',
        ]
        parts += [picture(result.surface.mesh(), 0.5 * drawn.depth), lines_plan(drawn).svg()]
        (draft / "report.html").write_bytes(page("ShipGen fit", parts).encode())
