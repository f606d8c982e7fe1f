"""The design spaces: named variables that give hulls."""
