"""Discrete forms of the hull surface: slices for measuring, meshes and point clouds."""
