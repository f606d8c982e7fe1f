"""What a hull's shape implies: hydrostatics, stability, resistance and objectives."""
