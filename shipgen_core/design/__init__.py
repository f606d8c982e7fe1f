"""From a request to ranked hulls: networks propose, and geometry decides."""
