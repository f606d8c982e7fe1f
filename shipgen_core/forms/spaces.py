"""The parametric forms, by the names that `--space` takes."""

from .parametric import ParametricForm
from .shipd.parametric import ShipDForm

SPACES: dict[str, ParametricForm] = {
    form.name: form
    for form in (
        ShipDForm("fair", learned="fair", grade="fair"),
        ShipDForm("shipd", learned="feasible", grade="sound"),
    )
}
DEFAULT_FORM = SPACES["fair"]
