"""A lines plan as PDF, on an A3 sheet, and as DXF, at true size."""

from pathlib import Path

from ..reconstruct.reading import UNITS
from ..report.lines import LETTERING, PENS, Sheet

_DXF_UNITS = {"m": "Meters", "cm": "Centimeters", "mm": "Millimeters", "in": "Inches", "ft": "Feet"}


def write_pdf(path: Path, sheet: Sheet) -> None:
    from reportlab.lib.pagesizes import A3, landscape
    from reportlab.lib.units import mm
    from reportlab.pdfgen.canvas import Canvas

    (corner, size), paper = sheet.bounds, landscape(A3)
    least = max(size / paper) * 1000 * mm  # of the scale's denominator
    power = 10 ** int(f"{least:e}".partition("e")[2])
    ratio = next(
        step * power
        for step in (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10)
        if step * power >= least
    )
    scale, canvas = 1000 * mm / ratio, Canvas(str(path), pagesize=paper)
    origin = corner - (paper / size / scale - 1) * size / 2
    canvas.setTitle("Lines plan")
    for pen, line in sorted(sheet.lines, key=lambda line: list(PENS).index(line[0])):
        canvas.setStrokeColor(PENS[pen][0])
        canvas.setLineWidth(PENS[pen][1])
        first, *others = (scale * (line - origin)).tolist()
        path_ = canvas.beginPath()
        path_.moveTo(*first)
        for point in others:
            path_.lineTo(*point)
        canvas.drawPath(path_)
    canvas.setFont("Helvetica", LETTERING * paper[0])
    for x, y, words in sheet.labels:
        canvas.drawCentredString(*scale * ((x, y) - origin), words)
    canvas.drawRightString(paper[0] - 12 * mm, 10 * mm, f"Scale 1:{ratio:g} on A3")
    canvas.save()


def write_dxf(path: Path, sheet: Sheet, units: str = "m") -> None:
    from ezdxf import colors
    from ezdxf.enums import InsertUnits, TextEntityAlignment
    from ezdxf.filemanagement import new

    document = new("R2010", units=InsertUnits[_DXF_UNITS[units]])
    scale = 1 / UNITS[units]
    for pen, (colour, _) in PENS.items():
        layer = document.layers.add(pen)
        if pen not in ("stations", "outline"):  # those stay black or white, as the screen needs
            layer.rgb = colors.RGB.from_hex(colour)
    space, height = document.modelspace(), 0.7 * scale * LETTERING * sheet.bounds[1][0]
    for pen, line in sheet.lines:
        space.add_lwpolyline((scale * line).tolist(), dxfattribs={"layer": pen})
    for x, y, words in sheet.labels:
        space.add_text(words, height=height).set_placement(
            (scale * x, scale * y), align=TextEntityAlignment.CENTER
        )
    document.saveas(path)
