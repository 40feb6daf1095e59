"""Which facts differ between two fingerprints."""
