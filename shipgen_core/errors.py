"""The one exception that reaches users."""


class ShipGenError(ValueError):
    """Bad input, or a request that cannot be met. The message names the cause."""
