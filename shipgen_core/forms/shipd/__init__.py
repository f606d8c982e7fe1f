"""The Ship-D parametric hull: its parameters, its surface equations and its checks."""
