"""The hull, and the surfaces, meshes and slices that describe it."""
