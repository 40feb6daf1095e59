"""``run`` on a machine that has no envdiff."""
