"""STEP and IGES files, through cadquery's OpenCASCADE kernel, which works in millimetres."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ShipGenError
from ..geometry.surface import Patch, Surface
from ..reconstruct.reading import UNITS
from .lengths import unit_named

CAD_FORMATS = {"step": "step", "stp": "step", "iges": "iges", "igs": "iges"}
MM = 1000.0
_UNIT_NAMES = {"m": "M", "cm": "CM", "mm": "MM", "in": "INCH", "ft": "FT"}
_CHORD = 4e-5  # of the size: how far a tessellation may sag
_ANGLE = 0.6  # radians


def available() -> bool:
    return find_spec("OCP") is not None


def _start() -> None:
    if not available():
        raise ShipGenError(
            'STEP and IGES need cadquery: in the ShipGen folder, pip install ".[cad]"'
        )
    from OCP.Message import Message

    Message.DefaultMessenger_s().ChangePrinters().Clear()  # or it chatters on stdout


def _face(patch: Patch, tolerance: float) -> Any:
    from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeFace
    from OCP.Geom import Geom_BSplineSurface
    from OCP.gp import gp_Pnt
    from OCP.TColgp import TColgp_Array2OfPnt
    from OCP.TColStd import TColStd_Array1OfInteger, TColStd_Array1OfReal

    def array(kind: Any, values: Any) -> Any:
        filled = kind(1, len(values))
        for index, value in enumerate(values, 1):
            filled.SetValue(index, value)
        return filled

    poles = TColgp_Array2OfPnt(1, patch.poles.shape[0], 1, patch.poles.shape[1])
    for u, row in enumerate((MM * patch.poles).tolist(), 1):
        for v, pole in enumerate(row, 1):
            poles.SetValue(u, v, gp_Pnt(*pole))
    knots, counts = zip(patch.knots(0), patch.knots(1), strict=True)
    surface = Geom_BSplineSurface(
        poles,
        *(array(TColStd_Array1OfReal, values) for values in knots),
        *(array(TColStd_Array1OfInteger, values) for values in counts),
        3,
        3,
    )
    return BRepBuilderAPI_MakeFace(surface, tolerance).Face()


def _solid(surface: Surface) -> Any:
    from OCP.BRepBuilderAPI import BRepBuilderAPI_Sewing
    from OCP.ShapeFix import ShapeFix_Solid
    from OCP.TopAbs import TopAbs_SHELL
    from OCP.TopoDS import TopoDS

    tolerance = 1e-8 * MM * surface.length
    sewing = BRepBuilderAPI_Sewing(tolerance, True, False, False)  # edges match whole
    for patch in surface.patches:
        sewing.Add(_face(patch, tolerance))
    sewing.Perform()
    if sewing.NbFreeEdges() or sewing.SewedShape().ShapeType() != TopAbs_SHELL:
        raise ShipGenError("the hull's patches do not close into one shell")
    return ShapeFix_Solid().SolidFromShell(TopoDS.Shell(sewing.SewedShape()))


def solid(surface: Surface, cavity: Surface | None = None) -> Any:
    """A valid OpenCASCADE solid, less any cavity."""
    _start()
    from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
    from OCP.BRepCheck import BRepCheck_Analyzer
    from OCP.TopAbs import TopAbs_SOLID
    from OCP.TopExp import TopExp_Explorer

    shape = _solid(surface)
    if cavity is not None:
        solids = TopExp_Explorer(BRepAlgoAPI_Cut(shape, _solid(cavity)).Shape(), TopAbs_SOLID)
        shape = solids.Current() if solids.More() else None
        if shape is None or (solids.Next(), solids.More())[1]:
            raise ShipGenError("a shell this thin falls apart; make it thicker")
    if not BRepCheck_Analyzer(shape).IsValid():
        raise ShipGenError("OpenCASCADE finds the hull's solid invalid")
    return shape


def write_solid(path: Path, shape: Any, kind: str, units: str = "mm") -> None:
    from OCP.IFSelect import IFSelect_RetDone
    from OCP.IGESControl import IGESControl_Writer
    from OCP.Interface import Interface_Static
    from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer
    from OCP.TCollection import TCollection_HAsciiString

    if CAD_FORMATS[kind] == "step":
        step = STEPControl_Writer()
        Interface_Static.SetCVal_s("write.step.unit", _UNIT_NAMES[units])
        step.Model(True)  # a new one, which takes that unit
        step.Transfer(shape, STEPControl_AsIs)
        Interface_Static.SetCVal_s("write.step.unit", "MM")
        written = step.Write(str(path)) == IFSelect_RetDone
    else:
        iges = IGESControl_Writer(_UNIT_NAMES[units], 1)  # 1 keeps the solid; 0 is loose faces
        header = iges.Model().GlobalSection()
        header.SetAuthorName(TCollection_HAsciiString(""))  # or it is the user's login name
        iges.Model().SetGlobalSection(header)
        iges.AddShape(shape)
        iges.ComputeModel()
        written = iges.Write(str(path))
    if not written:
        raise OSError(f"could not write the {CAD_FORMATS[kind].upper()} file")


def read_shape(path: Path, kind: str) -> tuple[Any, float, float]:
    """The visible shape in mm, the file's own unit in mm, and the scale to which it is drawn."""
    _start()
    from OCP.IFSelect import IFSelect_RetDone
    from OCP.IGESControl import IGESControl_Reader
    from OCP.STEPControl import STEPControl_Reader
    from OCP.TColStd import TColStd_SequenceOfAsciiString

    step = CAD_FORMATS[kind] == "step"
    reader = STEPControl_Reader() if step else IGESControl_Reader()
    if not step:
        reader.SetReadVisible(True)
    closing = rb"END-ISO-10303-21" if step else rb"S *\d+G *\d+D *\d+P *\d+ +T *0*1"
    data = path.read_bytes()
    whole = re.search(closing, data[-4096:])
    if not whole or reader.ReadFile(str(path)) != IFSelect_RetDone or not reader.TransferRoots():
        raise ShipGenError(
            f"it is truncated, or holds no visible {CAD_FORMATS[kind].upper()} geometry"
        )
    if step:
        names = TColStd_SequenceOfAsciiString()
        reader.FileUnits(names, TColStd_SequenceOfAsciiString(), TColStd_SequenceOfAsciiString())
        name = names.First().ToCString().lower() if names.Length() else ""
        return reader.OneShape(), MM * UNITS[unit_named(name) or "mm"], 1.0
    header = reader.IGESModel().GlobalSection()
    return reader.OneShape(), header.UnitValue(), header.Scale() or 1.0


def tessellate(shape: Any, stl: Path) -> None:
    """Write a shape's faces as a fine mesh, in mm."""
    from OCP.Bnd import Bnd_Box
    from OCP.BRepBndLib import BRepBndLib
    from OCP.BRepMesh import BRepMesh_IncrementalMesh
    from OCP.StlAPI import StlAPI_Writer

    box = Bnd_Box()
    BRepBndLib.Add_s(shape, box)
    BRepMesh_IncrementalMesh(shape, _CHORD * float(np.sqrt(box.SquareExtent())), False, _ANGLE)
    writer = StlAPI_Writer()
    writer.ASCIIMode = False
    if not writer.Write(shape, str(stl)):
        raise ShipGenError("it holds no surfaces")
