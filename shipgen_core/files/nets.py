"""`.nurbs` files: a surface's poles as JSON, for hosts that cannot write STEP themselves."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ..analysis.design_condition import DesignCondition
from ..errors import ShipGenError, naming
from ..geometry.net import Net
from ..geometry.net_surface import NetSurface
from ..geometry.surface import Surface
from .text import read_bytes

NURBS_FORMAT = 2  # 1 had no condition
_MOST_POLES = 100_000


def nurbs_text(surface: Surface, condition: DesignCondition | None = None) -> str:
    """The baseline of the condition is the surface's z = 0."""
    if not isinstance(surface, NetSurface):
        raise ShipGenError("a .nurbs file holds a single hull's net; export this shape as STEP")
    poles = surface.net.points.transpose(1, 2, 0).tolist()
    record = {"format": NURBS_FORMAT, "seams": surface.net.seams, "deviation": surface.deviation}
    condition = condition or DesignCondition(draft=surface.draft)
    return json.dumps(record | {"condition": asdict(condition), "poles": poles})


def _condition(record: object) -> DesignCondition:
    if not isinstance(record, dict) or record.keys() - asdict(DesignCondition()).keys():
        raise ShipGenError("its condition is not one that ShipGen wrote")
    return DesignCondition(**record)


def read_nurbs(path: Path | str) -> NetSurface:
    """The surface, with its design draft if it has one."""
    return read_design(path)[0]


def read_design(path: Path | str) -> tuple[NetSurface, DesignCondition]:
    with naming(Path(path)):
        data = read_bytes(Path(path))
        try:
            record = json.loads(data)
            version, deviation = record["format"], float(record["deviation"])
            seams, poles = tuple(map(int, record["seams"])), np.array(record["poles"], dtype=float)
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            raise ShipGenError(f"it is truncated, or is not a ShipGen surface ({error})") from error
        if version not in range(1, NURBS_FORMAT + 1):
            raise ShipGenError(
                f"it has format {version}, and this ShipGen reads up to {NURBS_FORMAT}"
            )
        condition = _condition(record.get("condition", {}))
        gridded = poles.ndim == 3 and poles.shape[1] > 3 == poles.shape[2]
        if not gridded or not np.isfinite(poles).all() or poles.size > 3 * _MOST_POLES:
            raise ShipGenError(f"its poles are not a grid of up to {_MOST_POLES:,} points")
        if seams[:1] + seams[-1:] != (0, len(poles) - 1) or (np.diff(seams) < 3).any():
            raise ShipGenError("its seams do not part its poles into patches")
    net = Net(poles.transpose(2, 0, 1), seams)
    return NetSurface(net, deviation=deviation, draft=condition.draft), condition
