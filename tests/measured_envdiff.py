"""The ``envdiff`` command under coverage. The jobs and agents that it starts are left alone."""

import os
import sys

import coverage

folder = sys.path.pop(0)
measurement = coverage.Coverage(
    data_file=sys.argv.pop(1),
    data_suffix=True,
    config_file=os.path.join(os.path.dirname(folder), "pyproject.toml"),
)
measurement.start()
try:
    from envdiff.cli import main

    main()
finally:
    measurement.stop()
    measurement.save()
