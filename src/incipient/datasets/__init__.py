"""Public and simulated runs to failure."""
