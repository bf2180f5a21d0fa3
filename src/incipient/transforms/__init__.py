"""Snapshots to arrays. A transform learns nothing, so its output can be cached."""
