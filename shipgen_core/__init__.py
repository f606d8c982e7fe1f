"""ShipGen's headless core. The names here are its public API; see docs/python.md."""

from .design.api import generate, sample
from .design.fitting import Fit
from .design.fleet import Fleet, Hull
from .design.request import Request
from .errors import ShipGenError
from .files.briefs import preset, read_brief
from .files.fits import fit, save_fit
from .files.geometry import export
from .files.results import save
from .files.surfaces import read_shape, shape_from
from .files.tables import read_hulls, write_hulls
from .hull.checks import check, constraints
from .hull.parameters import COLUMN, PARAMETERS
from .measure.evaluation import Evaluation, evaluate
from .measure.objectives import objectives
from .measure.water import KNOT
from .surface.forms import cage, mesh, nurbs, point_cloud, quad_mesh
from .surface.offsets import offsets
from .survey.shape import Shape

__version__ = "0.2.0"
__all__ = [
    "COLUMN",
    "KNOT",
    "PARAMETERS",
    "Evaluation",
    "Fit",
    "Fleet",
    "Hull",
    "Request",
    "Shape",
    "ShipGenError",
    "cage",
    "check",
    "constraints",
    "evaluate",
    "export",
    "fit",
    "generate",
    "mesh",
    "nurbs",
    "objectives",
    "offsets",
    "point_cloud",
    "preset",
    "quad_mesh",
    "read_brief",
    "read_hulls",
    "read_shape",
    "sample",
    "save",
    "save_fit",
    "shape_from",
    "write_hulls",
]
