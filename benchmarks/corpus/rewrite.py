"""Turn an example into a job: seeded, without plotting, and printing its results in full."""

from __future__ import annotations

import ast
import re

PLOTTING = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly")
_DRAWS = re.compile(r"plot|plot_\w+|\w+plot|draw\w*|\w+Display|imshow|imwrite|waitKey|\w+Windows?")
# What docstrings use without importing it.
_IMPLIED = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "nx": "import networkx as nx",
    "nn": "from torch import nn",
    "F": "import torch.nn.functional as F",
}
_PROLOGUE = """
import random
import numpy
from results import show
random.seed(0)
numpy.random.seed(0)
"""


def names(node: ast.AST, context: type[ast.expr_context] = ast.Load) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def _imported(node: ast.AST) -> list[str]:
    aliases = (n for n in ast.walk(node) if isinstance(n, ast.alias))
    return [alias.asname or alias.name.partition(".")[0] for alias in aliases]


def _show(*values: ast.expr) -> ast.stmt:
    return ast.Expr(ast.Call(ast.Name("show", ast.Load()), list(values), []))


class _Unplotter:
    """Drops the statements that plot, and those that use what they made."""

    def __init__(self) -> None:
        self.dropped = {"plt"}

    def plots(self, node: ast.AST) -> bool:
        attributes = (n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute))
        return bool(self.dropped.intersection(names(node))) or any(
            _DRAWS.fullmatch(name) for name in (*names(node), *attributes)
        )

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [kept for statement in statements for kept in self.statement(statement)]

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, ast.Import | ast.ImportFrom):
            if not any(library in ast.unparse(node) for library in PLOTTING):
                return [node]
            self.dropped.update(_imported(node))
            return []
        header = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt)]
        if any(map(self.plots, header)):
            self.dropped.update(name for child in header for name in names(child, ast.Store))
            return self.plotted_values(node)
        for field in ("body", "orelse", "finalbody"):
            if block := getattr(node, field, None):
                setattr(node, field, self.block(block) or [ast.Pass()])
        return [node]

    def plotted_values(self, node: ast.stmt) -> list[ast.stmt]:
        """``plt.plot(x, f(x))`` is where many examples compute their result."""
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            return []
        computed = [a for a in node.value.args if isinstance(a, ast.Call) and not self.plots(a)]
        return [_show(*computed)] if computed else []


class _Calls(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        callee = ast.unparse(node.func)
        if callee == "print":
            return _show(*node.args).value
        if callee.endswith(("default_rng", "RandomState")) and not node.args + node.keywords:
            node.args = [ast.Constant(0)]
        return node


def _echoed(node: ast.stmt) -> list[ast.stmt]:
    """Print the value of a bare expression, as the interactive prompt does."""
    if not isinstance(node, ast.Expr) or ast.unparse(node).startswith("show("):
        return [node]
    return [] if isinstance(node.value, ast.Constant) else [_show(node.value)]


def job_source(example: str, subject: tuple[str, str] | None = None) -> str | None:
    """The job, or None if the example is no Python or computes nothing.

    ``subject`` is the module and name that a docstring belongs to, which its example may use
    without an import.
    """
    try:
        tree = _Calls().visit(ast.parse(example))
    except SyntaxError:
        return None
    body = [kept for node in _Unplotter().block(tree.body) for kept in _echoed(node)]
    module = ast.Module(body, [])
    if not set(names(module)) - {"show"}:
        return None
    implied = _IMPLIED | ({subject[1]: "from {} import {}".format(*subject)} if subject else {})
    missing = set(names(module)) - {*_imported(module), *names(module, ast.Store)}
    imports = [line for name, line in implied.items() if name in missing]
    if re.search(r"\b(torch|nn)\.", example):
        imports += ["import torch", "torch.manual_seed(0)"]
    assigned = [n for node in body if isinstance(node, ast.Assign) for n in names(node, ast.Store)]
    epilogue = [f"show({', '.join(dict.fromkeys(assigned))})"] if assigned else []
    lines = [_PROLOGUE.strip(), *imports, ast.unparse(ast.fix_missing_locations(module)), *epilogue]
    return "\n".join(lines) + "\n"
