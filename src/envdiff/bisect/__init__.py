"""Proving a cause by experiment: run the job in mixes of two sides.

``jobs.dimensions`` says what can be varied, and ``jobs.trials`` runs the job. Here ``judge`` turns
runs into verdicts, ``search`` chooses the mixes, and ``experiment`` joins them.
"""
