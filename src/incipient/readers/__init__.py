"""Files to a `Recording`: one module a format."""
