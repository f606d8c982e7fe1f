"""Shapes learned from meshes: a point-cloud GAN, and spheres morphed onto its clouds."""
