"""Compiling the job's own code with its calls observed.

Every function and loop is compiled twice, as it was written and with observers, and a cheap test
picks one of the two. So a round that is not watched runs the job's own bytecode. Observers are
constants of the code: they add no name to any namespace, and no frame to any stack.
"""

from __future__ import annotations

import sys

from .observers import Call, Comprehension, Operator, Result, Variable
from .scopes import Body, Loop, Observer, Scope, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from types import CodeType
    from typing import Any, Iterator
else:
    import _ast as ast

_PLACEHOLDER = "\0envdiff:"
_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)
_BLOCKS = {"body", "orelse", "finalbody", "handlers", "cases"}
_LEFT_ALONE = {"Lambda", "GeneratorExp", "AsyncFor", "Raise", "Delete", "TypeAlias"}
_FIELDS_LEFT_ALONE = {"annotation", "pattern", "target", "targets", "optional_vars"}
_COMPUTE_NOTHING = frozenset(
    """super locals globals vars dir eval exec isinstance issubclass len range enumerate zip type
    getattr setattr hasattr callable iter open map filter reversed slice repr format input
    exit quit""".split()  # noqa: SIM905
)
_MOST_VARIABLES = 8


def _walk(node: ast.AST) -> Iterator[Any]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        for field in reversed(node._fields):
            value = getattr(node, field, None)
            children = reversed(value) if isinstance(value, list) else [value]
            waiting += [child for child in children if isinstance(child, ast.AST)]


def _all_statements(node: Any) -> Iterator[Any]:
    for block in _BLOCKS.intersection(node._fields):
        for inner in getattr(node, block):
            yield inner
            yield from _all_statements(inner)


def compile_observed(tree: Any, source: Source, mode: str = "exec", flags: int = 0) -> CodeType:
    def bind(code: CodeType) -> CodeType:
        return code.replace(co_consts=tuple(map(constant, code.co_consts)))

    def constant(value: Any) -> Any:
        if isinstance(value, str) and value.startswith(_PLACEHOLDER):
            return source.observers[int(value[len(_PLACEHOLDER) :])]
        return bind(value) if hasattr(value, "co_consts") else value

    rewritten = _copy(tree, body=_Rewriter(tree, source).body(tree.body, ""))
    return bind(compile(rewritten, source.path, mode, flags, dont_inherit=True))


def _copy(node: Any, **changes: Any) -> Any:
    """Nodes are never changed, since both forms of the code share them."""
    return type(node)(**{**vars(node), **changes})


def _new(kind: Any, at: Any, /, **fields: Any) -> Any:
    return kind(**{name: getattr(at, name) for name in _POSITION}, **fields)


def _start_of(statement: Any) -> Any:
    """A position that spans no line but the first, for code that stands in for a header."""
    return _copy(statement, end_lineno=statement.lineno, end_col_offset=statement.col_offset)


def _spelling(node: Any) -> list[str]:
    """The names in ``a.b.c``. The first is empty if it starts with an expression."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return [node.id if isinstance(node, ast.Name) else "", *reversed(names)]


def _line(node: Any) -> int:
    return getattr(node, "lineno", 0)


def _root(node: Any) -> str:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _must_come_first(statement: Any) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return isinstance(statement, (ast.Global, ast.Nonlocal))


def _is_declaration(node: Any) -> bool:
    return isinstance(node, (ast.Global, ast.Nonlocal))


def _without_declarations(statements: list[Any], found: list[Any]) -> list[Any]:
    """``global`` must come before both forms of a body. The statements go to ``found``."""
    kept = []
    for node in statements:
        if _is_declaration(node):
            found.append(node)
            node = _new(ast.Pass, node)
        elif not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            names = _BLOCKS.intersection(node._fields)
            blocks = {name: _without_declarations(getattr(node, name), found) for name in names}
            node = _copy(node, **blocks)
        kept.append(node)
    return kept


class _Rewriter:
    def __init__(self, tree: Any, source: Source) -> None:
        self._source = source
        self._scope: Scope = Scope(source, "", None)
        self._has_declarations = False
        for node in sorted(_all_statements(tree), key=_line):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    name = alias.name if alias.asname else alias.name.partition(".")[0]
                    source.imports[alias.asname or name] = name
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    known = "" if node.level else f"{node.module}.{alias.name}"
                    source.imports[alias.asname or alias.name] = known
            self._has_declarations |= _is_declaration(node)

    def _attribute(self, observer: Observer, name: str, at: Any) -> Any:
        constant = _new(ast.Constant, at, value=f"{_PLACEHOLDER}{observer.index}", kind=None)
        return _new(ast.Attribute, at, value=constant, attr=name, ctx=ast.Load())

    def _ask(self, observer: Observer, method: str, at: Any, *arguments: Any) -> Any:
        function = self._attribute(observer, method, at)
        return _new(ast.Call, at, func=function, args=list(arguments), keywords=[])

    def body(self, statements: list[Any], name: str) -> list[Any]:
        """``if not watched: <as written> else: <observed>``, for a module or a function."""
        count = next((n for n, s in enumerate(statements) if not _must_come_first(s)), None)
        if count is None:
            return statements
        first, plain = statements[:count], statements[count:]
        if self._has_declarations:
            plain = _without_declarations(plain, first)
        outer, scope = self._scope, Body(self._source, name, None)
        self._scope = scope
        observed = self._statements(plain)
        self._scope = outer
        if len(self._source.observers) == scope.index + 1:
            return statements
        at = _start_of(plain[0])
        begins = [self._ask(scope, "is_due", at), self._ask(scope, "begin", at)]
        watched = _new(ast.BoolOp, at, op=ast.And(), values=begins)
        unwatched = [
            self._attribute(scope, "strip", at),
            _new(ast.UnaryOp, at, op=ast.Not(), operand=watched),
        ]
        test = _new(ast.BoolOp, at, op=ast.Or(), values=unwatched)
        return [*first, _new(ast.If, at, test=test, body=plain, orelse=observed)]

    def _statements(self, statements: list[Any]) -> list[Any]:
        return [new for statement in statements for new in self._statement(statement)]

    def _statement(self, node: Any) -> list[Any]:
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            return [self._definition(node, self._scope.name)]
        if isinstance(node, (ast.For, ast.While)):
            return self._loop(node)
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            return self._in_place(node)
        rewritten = self._children(node)
        is_lookup = isinstance(getattr(node, "value", None), (ast.Attribute, ast.Subscript))
        if is_lookup and isinstance(node, (ast.Assign, ast.AnnAssign, ast.Return)):
            rewritten.value = self._lookup(node, rewritten.value)
        return [rewritten]

    def _definition(self, node: Any, outer: str) -> Any:
        if isinstance(node, ast.ClassDef):
            return _copy(
                node, body=[self._definition(n, f"{outer}.{node.name}") for n in node.body]
            )
        if not isinstance(node, _FUNCTIONS):
            return node
        body = self.body(node.body, f"{outer}.{node.name}")
        if body is node.body:
            return node
        decorator = self._attribute(self._scope, "defined", _start_of(node))
        return _copy(node, body=body, decorator_list=[*node.decorator_list, decorator])

    def _loop(self, node: Any) -> list[Any]:
        """Gives this, in which a ``break`` of either body leaves the outer loop too::

        for () in loop.rounds(iterable):
            for x in loop.watched(): <observed>
            else:
                <look at the variables>
                for x in loop.unwatched(): <as written>
                else: continue
            break
        """
        is_while = isinstance(node, ast.While)
        if is_while and node.orelse:
            return [node]
        at = _start_of(node)
        iterable = [] if is_while else [self._node(node.iter)]
        outer, loop = self._scope, Loop(self._source, self._scope.name, self._scope)
        nothing = _new(ast.Tuple, at, elts=[], ctx=ast.Store())
        plain = node.body
        if is_while:
            stop = _new(ast.UnaryOp, at, op=ast.Not(), operand=node.test)
            plain = [_new(ast.If, at, test=stop, body=[_new(ast.Break, at)], orelse=[]), *plain]
        self._scope = loop
        observed = self._statements(plain)
        looks = self._variables(node, loop)
        self._scope = outer

        def each(target: Any, items: Any, body: list[Any], orelse: list[Any]) -> Any:
            return _new(ast.For, node, target=target, iter=items, body=body, orelse=orelse)

        target, head = (nothing, at) if is_while else (node.target, node.iter)
        rest = each(target, self._ask(loop, "unwatched", head), plain, [_new(ast.Continue, at)])
        one = each(target, self._ask(loop, "watched", head), observed, [*looks, rest])
        rounds = self._ask(loop, "rounds", head, *iterable)
        last = [node] if is_while else self._statements(node.orelse)
        whole = each(nothing, rounds, [one, _new(ast.Break, at)], last)
        return [whole, _new(ast.Expr, at, value=self._ask(loop, "end", at)), *looks]

    def _variables(self, node: Any, loop: Loop) -> list[Any]:
        """A look at each variable that a loop changes, to bracket drift in unwatched rounds."""
        changed: dict[str, Any] = {}
        for inner in sorted(_all_statements(node), key=_line):
            if isinstance(inner, (ast.Assign, ast.AugAssign)):
                for target in inner.targets if isinstance(inner, ast.Assign) else [inner.target]:
                    changed.update({_root(t): inner for t in getattr(target, "elts", [target])})
            elif isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Call):
                changed.setdefault(_root(getattr(inner.value.func, "value", None)), inner)
        names = [n for n in changed if n.isidentifier() and n not in self._source.imports]
        looks, at = [], _start_of(node)
        for name in names[:_MOST_VARIABLES]:
            value = _new(ast.Name, at, id=name, ctx=ast.Load())
            look = self._ask(Variable(loop, changed[name].lineno, name), "result", at, value)
            unbound = _new(ast.ExceptHandler, at, type=None, name=None, body=[_new(ast.Pass, at)])
            body = [_new(ast.Expr, at, value=look)]
            looks.append(_new(ast.Try, at, body=body, handlers=[unbound], orelse=[], finalbody=[]))
        return looks

    def _in_place(self, node: Any) -> list[Any]:
        if type(node.op) not in _OPERATORS:
            return [self._children(node)]
        value = self._node(node.value)
        operator = Operator(self._scope, node.lineno, _OPERATORS[type(node.op)] + "=")
        name = _copy(node.target, ctx=ast.Load())
        return [
            _new(ast.Expr, name, value=self._ask(operator, "left", name, name)),
            _copy(node, value=self._ask(operator, "right", node.value, value)),
            _new(ast.Expr, name, value=self._ask(operator, "result", name, name)),
        ]

    def _lookup(self, statement: Any, value: Any) -> Any:
        """A property or an index may compute. pytest's own variables start with an @."""
        if any(_root(target).startswith("@") for target in getattr(statement, "targets", ())):
            return value
        name = f".{value.attr}" if isinstance(value, ast.Attribute) else "[]"
        return self._ask(Result(self._scope, value.lineno, name), "result", value, value)

    def _children(self, node: Any) -> Any:
        if type(node).__name__ in _LEFT_ALONE:
            return node
        changes = {}
        for field in node._fields:
            value: Any = getattr(node, field, None)
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                changes[field] = self._statements(value)
            elif field not in _FIELDS_LEFT_ALONE:
                is_list = isinstance(value, list)
                changes[field] = list(map(self._node, value)) if is_list else self._node(value)
        return _copy(node, **changes)

    def _node(self, node: Any) -> Any:
        if not isinstance(node, ast.AST) or isinstance(node, (ast.Name, ast.Constant)):
            return node
        if isinstance(node, ast.Call):
            return self._call(node)
        if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
            return self._operator(node)
        if isinstance(node, _COMPREHENSIONS):
            return self._comprehension(node)
        return self._children(node) if node._fields else node

    def _call(self, node: Any) -> Any:
        """``f(x)`` becomes ``observer.call(f, x)()``, so the job's own frame makes the call."""
        spelling, inner = _spelling(node.func), self._children(node)
        if len(spelling) == 1 and spelling[0] in _COMPUTE_NOTHING:
            return inner
        line = node.func.end_lineno if len(spelling) > 1 else node.lineno
        observer = Call(self._scope, line, ".".join(spelling))
        at = node
        # A traceback shows a method call at the method's name.
        is_method = spelling[0] not in self._source.imports or len(spelling) > 2
        since = (3, 11) if node.keywords else (3, 10)
        if line != node.lineno and is_method and sys.version_info >= since:
            column = max(0, node.func.end_col_offset - len(spelling[-1]))
            at = _copy(node, lineno=line, col_offset=column)
        prepared = self._ask(observer, "call", _start_of(node), inner.func, *inner.args)
        prepared.keywords = inner.keywords
        return _new(ast.Call, at, func=prepared, args=[], keywords=[])

    def _operator(self, node: Any) -> Any:
        """The interpreter still applies it: numpy reuses temporaries only then."""
        if isinstance(node.left, ast.Constant) and isinstance(node.right, ast.Constant):
            return node
        inner = self._children(node)
        operator = Operator(self._scope, node.lineno, _OPERATORS[type(node.op)])
        inner.left = self._ask(operator, "left", node.left, inner.left)
        inner.right = self._ask(operator, "right", node.right, inner.right)
        return self._ask(operator, "result", node, inner)

    def _comprehension(self, node: Any) -> Any:
        """Observed as one call, of the first function that it names."""
        first, *others = node.generators
        items = self._node(first.iter)
        inner = _walk(_copy(node, generators=others))
        called = (".".join(_spelling(n.func)) for n in inner if isinstance(n, ast.Call))
        observer = Comprehension(self._scope, node.lineno, next(called, ""))
        first = _copy(first, iter=self._ask(observer, "right", first.iter, items))
        return self._ask(observer, "result", node, _copy(node, generators=[first, *others]))
