"""Plots, tables, drawings and files of a hull, a surface or an analysis."""

from pathlib import Path
from typing import Any

import FreeCAD
from shipgen_addon import documents, surfaces

from shipgen_core.errors import ShipGenError
from shipgen_core.files.nets import read_design
from shipgen_core.report import lines
from shipgen_core.report import plots as plotting
from shipgen_core.report.summary import COLUMNS

from . import assemblies, shapes, waiting
from .conversions import make_surface
from .designs import add_hulls
from .features import Moulded, afloat, is_ours, one_step, parameters_of

_PAPER = (390, 260)  # mm of an A3 sheet that the plan may fill


def plots(obj: Any) -> dict[str, str]:
    """SVG of the resistance, sectional-area and GZ curves."""
    e = afloat(obj).measure(obj, curves=True).evaluation
    assert e.sections and e.stability
    return {
        "Resistance": plotting.drag_curve(e.resistance, e.resistance[0]),
        "Sectional areas": plotting.area_curve(e.sections),
        "Stability": plotting.gz_curve(e.stability),
    }


def hydrostatic_table(obj: Any) -> Any:
    """A spreadsheet, with a row for each tenth of the depth."""
    rows = afloat(obj).measure(obj, curves=True).evaluation.table
    with one_step(obj.Document, "Hydrostatic table"):
        sheet = obj.Document.addObject("Spreadsheet::Sheet", "Hydrostatics")
        for letter, (name, heading) in zip(
            "ABCDEFGHIJKLMNOPQRSTUVWXYZ", COLUMNS.items(), strict=False
        ):
            for number, text in enumerate(
                [f"'{heading}", *(f"{getattr(row, name):.8g}" for row in rows)], 1
            ):
                sheet.set(f"{letter}{number}", text)
    return sheet


def lines_plan(obj: Any) -> tuple[Any, Any]:
    """The section curves on the hull, and a TechDraw page."""
    document, measured = obj.Document, afloat(obj).measure(obj)
    sheet = waiting.compute(lines.lines_plan, measured.hull, measured.evaluation.draft)
    with one_step(document, "Lines plan"):
        curves = document.addObject("Part::Feature", "Lines")
        curves.Shape = shapes.wires(sheet.curves)
        curves.Placement = assemblies.world_placement(obj) * shapes.placed(measured.placement)
        page = document.addObject("TechDraw::DrawPage", "LinesPlan")
        page.Template = document.addObject("TechDraw::DrawSVGTemplate", "Template")
        templates = Path(FreeCAD.getResourceDir(), "Mod", "TechDraw", "Templates")
        page.Template.Template = str(next(templates.rglob("A3_Landscape_blank.svg")))
        view, size = document.addObject("TechDraw::DrawViewSymbol", "Plan"), sheet.bounds[1]
        width, height = size * min(_PAPER / size)
        view.Symbol = sheet.svg().replace(
            "<svg ", f'<svg width="{width:.1f}mm" height="{height:.1f}mm" ', 1
        )
        page.addView(view)
        view.X, view.Y = 210, 148.5
    return curves, page


def load(document: Any, path: Path | str) -> list[Any]:
    """The hulls of a Ship-D parameter file, or the surface of a `.nurbs` file from Blender."""
    if Path(path).suffix.lower() == ".nurbs":
        return [make_surface(document, *read_design(path))]
    hulls, note = waiting.compute(documents.load, Path(path))
    if note:
        FreeCAD.Console.PrintWarning(f"ShipGen: {note}\n")
    return add_hulls(document, list(hulls.values()), [{}] * len(hulls))


def save(hulls: list[Any], path: Path | str, overwrite: bool = False) -> None:
    """The parameters of Hulls; or, to a `.nurbs` file, one hull's surface and its condition."""
    if Path(path).suffix.lower() == ".nurbs":
        if len(hulls) != 1 or not is_ours(hulls[0], Moulded):
            raise ShipGenError("select one hull or hull surface, to save as .nurbs")
        measured = hulls[0].Proxy.measure(hulls[0])
        made = waiting.run(surfaces.convert_hull(measured.hull))
        waiting.compute(documents.write_nurbs, Path(path), made, measured, overwrite)
        return
    documents.save(Path(path), [parameters_of(hull) for hull in hulls or [None]], overwrite)


def write(obj: Any, kind: str, path: Path | str, overwrite: bool = False) -> None:
    """The "report", the "lines" plan or the "offsets"."""
    measured = afloat(obj).measure(obj, curves=kind == "report")
    waiting.compute(
        documents.write, kind, Path(path), obj.Label, measured.hull, measured, overwrite
    )
