"""Analyze, fit, score and watch a user's own recordings."""
