"""Proving a cause by experiment: rebuild both sides here, and run the job in mixes of them.

``plan`` says what can be varied, ``workshop`` builds a mix and ``job`` runs the command in it.
``judge`` turns runs into verdicts, and ``search`` chooses the mixes. ``experiment`` joins them.
"""
