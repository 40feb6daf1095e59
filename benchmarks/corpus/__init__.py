"""Jobs that others wrote, on pairs of real environments, with causes found by experiment."""
