"""The fingerprint and the report, with their JSON."""
