"""Seeded faults in small models: whether a trace finds each, and names its module and its kind."""
