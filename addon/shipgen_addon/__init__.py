"""What the Blender and FreeCAD panels both do. Nothing here imports a host.

Values cross this boundary in SI units, except that a speed is in knots.
"""
