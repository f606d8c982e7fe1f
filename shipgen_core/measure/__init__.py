"""What a hull's shape implies: hydrostatics, resistance, MaxBox, curvature and objectives."""
