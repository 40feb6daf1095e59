"""``envdiff pin``: learn on one machine what a job is sensitive to, and what stops it."""
