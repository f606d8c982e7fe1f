"""The networks: running them in numpy, training them, and improving them."""
