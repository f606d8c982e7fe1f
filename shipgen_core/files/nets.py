"""`.nurbs` files: a surface's poles as JSON, for hosts that cannot write STEP themselves."""

import json
from pathlib import Path

import numpy as np

from ..errors import ShipGenError, naming
from ..geometry.net import Net
from ..geometry.net_surface import NetSurface
from ..geometry.surface import Surface
from .text import read_bytes

NURBS_FORMAT = 1
_MOST_POLES = 100_000


def nurbs_text(surface: Surface) -> str:
    if not isinstance(surface, NetSurface):
        raise ShipGenError("a .nurbs file holds a single hull's net; export this shape as STEP")
    poles = surface.net.points.transpose(1, 2, 0).tolist()
    record = {"format": NURBS_FORMAT, "seams": surface.net.seams, "deviation": surface.deviation}
    return json.dumps(record | {"poles": poles})


def read_nurbs(path: Path | str) -> NetSurface:
    with naming(Path(path)):
        data = read_bytes(Path(path))
        try:
            record = json.loads(data)
            version, deviation = record["format"], float(record["deviation"])
            seams, poles = tuple(map(int, record["seams"])), np.array(record["poles"], dtype=float)
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise ShipGenError(f"it is truncated, or is not a ShipGen surface ({error})") from error
        if version != NURBS_FORMAT:
            raise ShipGenError(f"it has format {version}, and this ShipGen reads {NURBS_FORMAT}")
        gridded = poles.ndim == 3 and poles.shape[1] > 3 == poles.shape[2]
        if not gridded or not np.isfinite(poles).all() or poles.size > 3 * _MOST_POLES:
            raise ShipGenError(f"its poles are not a grid of up to {_MOST_POLES:,} points")
        if seams[:1] + seams[-1:] != (0, len(poles) - 1) or (np.diff(seams) < 3).any():
            raise ShipGenError("its seams do not part its poles into patches")
    return NetSurface(Net(poles.transpose(2, 0, 1), seams), deviation=deviation)
