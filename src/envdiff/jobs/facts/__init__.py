"""From the record of a run to the facts of its fingerprint."""
