"""ShipGen's headless core. The names here are its public API; see docs/python.md."""

from .design.api import generate, sample
from .design.request import Request
from .design.search import Fleet, Hull
from .errors import ShipGenError
from .files.geometry import export
from .files.results import save
from .files.tables import read_hulls, write_hulls
from .hull.checks import check, constraints
from .hull.parameters import COLUMN, PARAMETERS
from .measure.evaluation import Evaluation, evaluate
from .measure.objectives import objectives
from .measure.resistance import KNOT
from .surface.mesh import mesh, point_cloud
from .surface.offsets import offsets

__version__ = "0.1.0"
__all__ = [
    "COLUMN",
    "KNOT",
    "PARAMETERS",
    "Evaluation",
    "Fleet",
    "Hull",
    "Request",
    "ShipGenError",
    "check",
    "constraints",
    "evaluate",
    "export",
    "generate",
    "mesh",
    "objectives",
    "offsets",
    "point_cloud",
    "read_hulls",
    "sample",
    "save",
    "write_hulls",
]
