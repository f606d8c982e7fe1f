"""Self-contained HTML reports, with their pictures and plots. Needs only numpy."""
