"""The 45 Ship-D parameters (Bagazinski and Ahmed, 2023): order, range and meaning."""

import numpy as np
from numpy.typing import ArrayLike

from ...errors import ShipGenError
from ...geometry.arrays import Array
from ...geometry.hull import LENGTH_RANGE
from ..parametric import Parameter

# The ranges are those of the Ship-D data set.
PARAMETERS = (
    Parameter("LOA", 10, 10, "length without bulbs, m"),
    Parameter("Lb", 0.05, 0.9, "length of the bow taper / LOA"),
    Parameter("Ls", 0, 0.9, "length of the stern taper / LOA"),
    Parameter("Bd", 0.0833, 0.333, "breadth at the deck amidships / LOA"),
    Parameter("Dd", 0.05, 0.25, "depth / LOA"),
    Parameter("Bs", 0, 1, "deck breadth at the transom / deck breadth amidships"),
    Parameter("WL", 0.05, 0.8, "design draft / depth; it also sets the bulbs' heights"),
    Parameter("Bc", 0.05, 0.5, "breadth at the chine amidships / LOA"),
    Parameter("Beta", 0, 45, "deadrise amidships, degrees"),
    Parameter("Rc", 0, 1, "bilge radius / half-breadth at the chine"),
    Parameter("Rk", -1, 1, "keel radius / depth; negative is hollow"),
    Parameter("Abow", -4, 4, "curvature of the stem"),
    Parameter("Bbow", -4, 4, "rake of the stem; negative leans forward"),
    Parameter("BK_z", 0, 1, "height where the stem meets the forefoot / depth"),
    Parameter("Kappa_bow", 0, 1, "where the forefoot leaves the keel / bow taper"),
    Parameter("Adel_bow", -4, 4, "curvature of the fore shoulder"),
    Parameter("Bdel_bow", -4, 4, "rake of the fore shoulder"),
    Parameter("Adrft", -4, 4, "entrance half-angle: quadratic change with height / 60 degrees"),
    Parameter("Bdrft", -4, 4, "entrance half-angle: linear change with height / 60 degrees"),
    Parameter("Cdrft", 0, 60, "entrance half-angle at the keel, degrees"),
    Parameter("bit_EP_S", 0, 1, "run below the transom: 1 ellipse, 0 parabola"),
    Parameter("bit_EP_T", 0, 1, "run at the transom's heights: 1 ellipse, 0 parabola"),
    Parameter("Atrans", -3, 5, "rake of the transom, distance aft per height"),
    Parameter("SK_z", 0, 1, "height of the transom's foot / depth"),
    Parameter("Kappa_stern", 0, 1, "where the stern leaves the keel / stern taper"),
    Parameter("Adel_stern", -4, 4, "curvature of the aft shoulder"),
    Parameter("Bdel_stern", -4, 4, "rake of the aft shoulder"),
    Parameter("Beta_trans", 0, 60, "deadrise at the transom, degrees"),
    Parameter("Bc_trans", 0, 0.5, "breadth at the transom's chine / LOA"),
    Parameter("Rc_trans", 0, 0.5, "transom bilge radius / its half-breadth at the chine"),
    Parameter("Rk_trans", -1, 0.5, "transom keel radius / height of the transom"),
    Parameter("bit_BB", 0, 1, "1 for a bow bulb"),
    Parameter("bit_SB", 0, 1, "1 for a stern bulb"),
    Parameter("Lbb", 0, 0.2, "length of the bow bulb / LOA"),
    Parameter("Hbb", 0, 1, "height of the bow bulb's widest point / design draft"),
    Parameter("Bbb", 0, 1, "breadth of the bow bulb / hull breadth at that height"),
    Parameter("Lbbm", -1, 1, "the bow bulb's centre, ahead of the stem / its length"),
    Parameter("Rbb", 0.05, 0.33, "size of the bow bulb's fillet"),
    Parameter("Kappa_SB", 0, 1, "position of the stern bulb's sternpost / stern taper"),
    Parameter("Lsb", 0, 0.2, "length of the stern bulb / LOA"),
    Parameter("HSBOA", 0, 1, "height of the stern bulb / design draft"),
    Parameter("Hsb", 0, 1, "height of the stern bulb's widest point / its height"),
    Parameter("Bsb", 0, 1, "breadth of the stern bulb / hull breadth at that height"),
    Parameter("Lsbm", -1, 1, "the stern bulb's centre, abaft the sternpost / its length"),
    Parameter("Rsb", 0.05, 0.33, "size of the stern bulb's fillet"),
)
NAMES = tuple(parameter.name for parameter in PARAMETERS)
COLUMN = {name: index for index, name in enumerate(NAMES)}
LOW = np.array([parameter.low for parameter in PARAMETERS], dtype=float)
HIGH = np.array([parameter.high for parameter in PARAMETERS], dtype=float)
BITS = [index for name, index in COLUMN.items() if name.startswith("bit_")]
BULBS = {
    COLUMN["bit_BB"]: slice(COLUMN["Lbb"], COLUMN["Rbb"] + 1),
    COLUMN["bit_SB"]: slice(COLUMN["Kappa_SB"], COLUMN["Rsb"] + 1),
}
# Each quadratic curve's first coefficient; its second is in the next column.
CURVES = np.array([COLUMN[name] for name in ("Abow", "Adel_bow", "Adrft", "Adel_stern")])
SHIPD_LENGTH = 10.0  # m; the data set's LOA, at which constraint values are defined
LARGEST_VALUE = 1e6


def as_table(values: ArrayLike) -> Array:
    """One vector or a table of them as (n, 45). A table of 44 columns gets LOA = 10."""
    try:
        table = np.atleast_2d(np.asarray(values, dtype=float))
    except (TypeError, ValueError) as error:
        raise ShipGenError(f"hull parameters must be a table of numbers: {error}") from error
    if table.ndim != 2 or table.shape[1] not in (44, 45):
        raise ShipGenError(f"a hull has 45 parameters, or 44 without LOA; got shape {table.shape}")
    return table if table.shape[1] == 45 else np.insert(table, 0, SHIPD_LENGTH, axis=1)


def faults(table: Array) -> dict[int, str]:
    """Why each row of an (n, 45) table that is not a design vector at all is not one."""
    needs = dict.fromkeys(BITS, "0 or 1") | {0: "from {:g} to {:g} m".format(*LENGTH_RANGE)}
    found = {}
    for start in range(0, len(table), 4096):  # in chunks that fit the cache
        chunk = table[start : start + 4096]
        good = (chunk <= LARGEST_VALUE) & (chunk >= -LARGEST_VALUE)
        good[:, 0] = (chunk[:, 0] >= LENGTH_RANGE[0]) & (chunk[:, 0] <= LENGTH_RANGE[1])
        bits = chunk[:, BITS]
        good[:, BITS] = (bits == 0) | (bits == 1)
        for row, column in (divmod(at, len(NAMES)) for at in np.flatnonzero(~good)[::-1].tolist()):
            need = needs.get(column, f"a number within ±{LARGEST_VALUE:,.0f}")
            found[start + row] = (
                f"column {NAMES[column]} is {chunk[row, column]:g} but must be {need}"
            )
    return dict(sorted(found.items()))


def as_hulls(values: ArrayLike) -> Array:
    """`as_table`, refusing the first row that is not a design vector."""
    table = as_table(values)
    for row, fault in faults(table).items():
        raise ShipGenError(f"row {row}: {fault}")
    return table


def slenderness(hulls: Array) -> tuple[Array, Array]:
    """The beam and the depth, over LOA."""
    return hulls[:, COLUMN["Bd"]], hulls[:, COLUMN["Dd"]]


def clear_unused(hulls: Array) -> Array:
    """A copy with zeros for the parameters of absent bulbs, as Ship-D stores them."""
    hulls = hulls.copy()
    for bit, columns in BULBS.items():
        hulls[hulls[:, bit] == 0, columns] = 0
    return hulls
