"""Hulls that users bring, as faces in any state of repair, become slices like our own."""
