"""Viscous flow round a body, by OpenFOAM."""
