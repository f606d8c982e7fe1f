"""Whatever needs FreeCAD's window."""
