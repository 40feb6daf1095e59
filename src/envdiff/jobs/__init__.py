"""Fingerprinting a job as it runs (``envdiff run``), or a service that is running already."""
