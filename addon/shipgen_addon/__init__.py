"""What the Blender and FreeCAD panels share. It imports the core, and never a host."""
