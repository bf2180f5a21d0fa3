"""How well a monitor did, judged against labels that it never saw."""
