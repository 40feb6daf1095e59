import os
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Under `nohup` or `&` these are ignored, and the commands that tests interrupt would inherit that.
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run large installs and servers")


def pytest_collection_modifyitems(config, items):
    skip = pytest.mark.skip(reason="large installs and servers run with `make test SLOW=1`")
    for item in items:
        if "slow" in item.keywords and not (config.getoption("--slow") or config.option.markexpr):
            item.add_marker(skip)


@pytest.fixture(autouse=True, scope="session")
def own_settings():
    """Jobs that run pytest or coverage must not get the settings of this run."""
    for name in ("PYTEST_ADDOPTS", "COVERAGE_FILE"):
        os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def scratch_directory(tmp_path, monkeypatch):
    """No test sees the checkout's files as its working directory, or the user's cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENVDIFF_CACHE_DIR", str(tmp_path / ".cache"))


@pytest.fixture(scope="session")
def torch_python():
    """An interpreter with torch and numpy, which are too large to install for each run."""
    python = os.environ.get("ENVDIFF_TEST_TORCH_PYTHON")
    if not python:
        pytest.skip("ENVDIFF_TEST_TORCH_PYTHON names no interpreter with torch")
    return python
