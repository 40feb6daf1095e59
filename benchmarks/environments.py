"""Two real environments of about 120 packages, for the speed benchmark and the end-to-end test."""

import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

SHARED = """scipy==1.14.1 pandas==2.2.3 scikit-learn==1.5.2 matplotlib==3.9.2 jupyterlab==4.2.5
    sqlalchemy==2.0.35 pip==24.2"""
NUMERIC = {"pillow": ("10.4.0", "11.0.0"), "numpy": ("2.1.2", "2.1.3")}
HARMLESS = {
    "attrs": ("23.2.0", "24.2.0"),
    "certifi": ("2024.2.2", "2024.8.30"),
    "click": ("8.1.3", "8.1.7"),
    "flask": ("2.3.3", "3.0.3"),
    "gunicorn": ("21.2.0", "23.0.0"),
    "idna": ("3.7", "3.10"),
    "jinja2": ("3.1.3", "3.1.4"),
    "pytest": ("7.4.4", "8.3.3"),
    "requests": ("2.31.0", "2.32.3"),
    "rich": ("13.7.1", "13.9.2"),
    "tqdm": ("4.66.1", "4.66.5"),
    "urllib3": ("1.26.20", "2.2.3"),
}


def build(folder, side, *more):
    """Side 0 is dev, and side 1 is prod. Returns the interpreter."""
    python = Path(folder).absolute() / "bin" / "python"
    pins = [f"{name}=={versions[side]}" for name, versions in (NUMERIC | HARMLESS).items()]
    uv = [find_uv_bin(), "--quiet"]
    subprocess.run(
        [*uv, "venv", "--allow-existing", "--python", sys.executable, folder], check=True
    )
    subprocess.run([*uv, "pip", "install", "-p", python, *SHARED.split(), *pins, *more], check=True)
    return python
