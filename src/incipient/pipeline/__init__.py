"""The research pipeline: stages for DVC and Hydra, tracked in MLflow."""
