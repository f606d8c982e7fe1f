"""Draw the manual's pictures. Needs matplotlib.

python tools/illustrate.py            parameters.png: what each parameter does to one hull
python tools/illustrate.py GLIDERS    and clouds.png: samples of the shipped model, and of that one
"""

import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from shipgen_core.files.samples import sample_clouds
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.parameters import BITS, COLUMN, HIGH, LOW, NAMES
from shipgen_core.forms.shipd.slicing import slice_hulls
from shipgen_core.geometry.arrays import Array
from shipgen_core.report.picture import png, render

_DOCS = Path(__file__).resolve().parents[1] / "docs"
_HULL = """Lb .38 Ls .4 Bd .24 Dd .14 Bs .7 WL .55 Bc .2 Beta 22 Rc .25 Rk .1 Abow .3 Bbow -.9
BK_z .3 Kappa_bow .25 Cdrft 14 Atrans .3 SK_z .62 Kappa_stern .4 Beta_trans 14 Bc_trans .1
Rc_trans .15 Rk_trans .1 bit_EP_T 0 Lbb .04 Hbb .6 Bbb .25 Lbbm .2 Rbb .2 Kappa_SB .7 Lsb .03
HSBOA .42 Hsb .35 Bsb .1 Lsbm -.2 Rsb .2 LOA 10"""
_BULBS = NAMES[COLUMN["bit_BB"] :]
_VIEWS = {
    "profile": "LOA Dd WL Abow Bbow BK_z Kappa_bow Atrans SK_z Kappa_stern bit_BB bit_SB Lbb Hbb "
    "Kappa_SB Lsb HSBOA Hsb",
    "section": "Bd Bc Beta Rc Rk",
    "transom": "Bs Beta_trans Bc_trans Rc_trans Rk_trans",
}


def _lines(hull: Array, view: str) -> list[tuple[Array, Array]]:
    heights = (0.1, 0.3, 0.75)
    whole = next(slice_hulls(hull[None], heights))
    x, y, z = whole.x - 0.5 * hull[0], whole.y, whole.z
    if view == "profile":
        outline = (
            np.concatenate([x[:, 0], x[::-1, -1], x[:1, 0]]),
            np.concatenate([z, z[::-1], z[:1]]),
        )
        return [outline, (np.array([-5.6, 5.6]), np.full(2, hull[COLUMN["WL"]] * z[-1]))]
    if view == "plan":
        rows = [np.abs(z - share * z[-1]).argmin() for share in (*heights, 1)]
        return [(np.append(x[row, 0], x[row]), np.append(0, y[row])) for row in rows]
    half = whole.at_stations(hull[:1] / 2)[:, 0] if view == "section" else y[:, 0]
    kept = (half > 0) | np.roll(half > 0, -1)
    half, z = half[kept], z[kept]
    return [(np.concatenate([-half[::-1], half, -half[-1:]]), np.concatenate([z[::-1], z, z[-1:]]))]


def _raised(hull: Array, column: int) -> Array:
    """With one parameter as much greater as leaves the hull sound, up to a share of its range."""
    name = NAMES[column]
    most = (
        0.09 if re.fullmatch("[AB](bow|del.*|drft|trans)", name) else 0.8 if name[0] == "R" else 0.3
    )
    for share in most * 0.7 ** np.arange(12):
        other = hull.copy()
        step = 2 if column == 0 else share * (HIGH - LOW)[column]
        other[column] = 1 if column in BITS else hull[column] + step
        if passes(other[None], "sound")[0]:
            return other
    raise ValueError(f"{name} cannot be raised")


def _draw(plot: Any, name: str) -> None:
    words = _HULL.split()
    values = dict(zip(words[::2], map(float, words[1::2]), strict=True))
    values |= {
        "bit_BB": name in _BULBS and "bb" in name,
        "bit_SB": "sb" in name.lower() and name != "bit_SB",
    }
    if name in _BULBS:  # a bulb needs a flat bottom
        values |= {"Beta": 0, "Rk": 0.6}
    hull = np.array([values.get(each, 0) for each in NAMES], dtype=float)
    view = next((view for view, names in _VIEWS.items() if name in names.split()), "plan")
    for shape, colour in ((hull, "#8d99a5"), (_raised(hull, COLUMN[name]), "#c2571a")):
        for line in _lines(shape, view):
            plot.plot(*line, color=colour, linewidth=1.2)
    if name in _BULBS:
        plot.set_xlim((3, 5.8) if "bb" in name.lower() else (-5.2, -2.2))
    plot.set_title(f"{name}, in {view}", size=9, pad=2)
    plot.set_aspect(1 if view in ("section", "transom") or name in _BULBS else 2)
    plot.axis("off")


def _samples(model: str | None, rows: int, paint: float, elevation: float) -> Any:
    """The first that seed 0 gives, four to a row."""
    meshes = [each.surface.mesh() for each in sample_clouds(4 * rows, model=model, seed=0)]
    tiles = [
        render(mesh, paint * mesh.vertices[:, 2].max(), 42, elevation, (300, 130))
        for mesh in meshes
    ]
    return np.block([tiles[4 * row : 4 * row + 4] for row in range(rows)])


if __name__ == "__main__":
    figure = Figure((13, 10), layout="constrained")
    for plot, name in zip(figure.subplots(9, 5).ravel(), NAMES, strict=True):
        _draw(plot, name)
    figure.savefig(_DOCS / "parameters.png", dpi=85)
    for model in sys.argv[1:]:
        sheet = np.vstack([_samples(None, 3, 0.5, -14), _samples(model, 1, 1e-6, 25)])
        (_DOCS / "clouds.png").write_bytes(png(sheet))
