"""Gather jobs from the docstrings of installed libraries and the galleries in their sdists."""

from __future__ import annotations

import ast
import doctest
import re
import shutil
import warnings
from collections.abc import Iterator
from pathlib import Path

from uv import find_uv_bin

from .design import DESIGN, HERE, Setup
from .rewrite import job_source
from .work import Work, checked

# Examples that would download, write files, start programs or time themselves are left out.
_UNFIT = re.compile(
    r"fetch_|urlopen|urllib|requests|https?://|get_rdataset|webuse|scipy\.datasets"
    r"|\bopen\(|\.save|\.to_(?!numpy|frame|list)|\.write|write_|\.dump|tofile|memmap|\bos\.|shutil"
    r"|subprocess|tempfile|clipboard|\binput\(|\bhelp\(|\btime\(|timeit|n_jobs|workers|\.test\("
)
_UNFIT_MODULES = re.compile(r"/(tests?|io|plotting|graphics|drawing|distutils|f2py|datasets)/")


def sdist(work: Work, pin: str) -> Path:
    """An unpacked source release. pip would build it to read its metadata, and unearth doesn't."""
    command = [find_uv_bin(), "tool", "run", "unearth", "--no-binary", pin, "--download"]

    def unpack(folder: Path) -> None:
        checked([*command, folder])
        [archive] = folder.iterdir()
        checked(["tar", "--extract", "--strip-components=1", "--file", archive], cwd=folder)

    return work.built(f"sdists/{pin}", unpack)


def _docstrings(node: ast.AST, owners: tuple[str, ...] = ()) -> Iterator[tuple[tuple, str]]:
    """Any string with a prompt counts, since compiled functions get their docstrings by a call."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        owners = (*owners, node.name)
    elif isinstance(node, ast.Call) and node.args:
        words = [a.value for a in node.args[:2] if isinstance(a, ast.Constant)]
        words += [a.attr for a in node.args[:1] if isinstance(a, ast.Attribute)]
        owners = (*owners, *(w for w in words if isinstance(w, str) and w.isidentifier()))
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and ">>> " in node.value:
        yield owners, node.value
    for child in ast.iter_child_nodes(node):
        yield from _docstrings(child, owners)


def docstring_jobs(work: Work, setup: Setup, pattern: str) -> Iterator[tuple[str, str | None]]:
    [site_packages] = work.python(setup).parent.parent.glob("lib/*/site-packages")
    for path in sorted(site_packages.glob(pattern)):
        text, relative = path.read_text(), path.relative_to(site_packages)
        if ">>> " not in text or _UNFIT_MODULES.search(relative.as_posix()):
            continue
        module = ".".join(relative.with_suffix("").parts).removesuffix(".__init__")
        for owners, docstring in _docstrings(ast.parse(text)):
            try:
                examples = doctest.DocTestParser().get_examples(docstring)
            except ValueError:
                continue
            source = "".join(example.source for example in examples if not example.exc_msg)
            subject = (module, owners[0]) if owners else None
            yield ".".join([module, *owners]), job_source(source, subject)


def _gallery_jobs(work: Work) -> Iterator[tuple[str, str | None]]:
    for library, gallery in DESIGN["galleries"].items():
        for path in sorted(sdist(work, gallery["sdist"]).glob(gallery["scripts"])):
            yield f"{library}.gallery.{path.stem}", job_source(path.read_text())


def opencv_jobs(work: Work) -> Iterator[tuple[str, str | None]]:
    """Each tutorial's blocks of code. One that doesn't import cv2 goes on from the one before."""
    source = sdist(work, DESIGN["pin"]["opencv"]) / "opencv"
    for path in sorted(source.glob("doc/py_tutorials/**/*.markdown")):
        script = ""
        for number, block in enumerate(
            re.findall(r"@code{\.py}\n(.*?)@endcode", path.read_text(), re.S)
        ):
            block = re.sub(r"(?m)^assert .* is not None.*", "", block)
            script = block if "import cv2" in block else script + block
            located = re.sub(r"imread\(\s*(['\"])", rf"imread(\1{source}/samples/data/", script)
            yield f"cv2.{path.stem}.{number}", job_source(located)


def write(work: Work, found: Iterator[tuple[str, str | None]]) -> list[str]:
    """Put each usable job in the work folder. Returns their names, which begin with the library."""
    shutil.copy(HERE / "inside/results.py", work.jobs)
    jobs: dict[str, str] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, source in found:
            if source and not _UNFIT.search(source):
                jobs.setdefault(name, source)
    distinct = {source: name for name, source in jobs.items()}
    for source, name in distinct.items():
        (work.jobs / f"{name}.py").write_text(source)
    return list(distinct.values())


def gather(work: Work) -> list[str]:
    def found() -> Iterator[tuple[str, str | None]]:
        for library in DESIGN["docstrings"]:
            yield from docstring_jobs(work, DESIGN["reference"], f"{library}/**/*.py")
        yield from _gallery_jobs(work)

    return work.remembered("gathered", lambda: write(work, found()))
