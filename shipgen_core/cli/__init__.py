"""The `shipgen` command."""
