"""Calm-water resistance, a method to a module."""
