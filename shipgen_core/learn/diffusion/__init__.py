"""The guided diffusion model, run in numpy."""
