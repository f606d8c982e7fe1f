"""The operators. Each gathers its inputs, calls `shipgen_addon`, and shows the result."""
