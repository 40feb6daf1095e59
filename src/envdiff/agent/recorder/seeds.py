"""Which seeds the job set, and which generators it drew from without one."""

from __future__ import annotations

import sys

from .calls.ownership import is_users
from .hooks import Call, ImportWatcher, attempt, intercept, namespace, on_audit, when_import_ends
from .journal import Journal
from .origins import origin
from .sources import is_installed, is_own_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable

# (generator, module, function). Whoever calls these seeds a generator that all code shares.
_SHARED = (
    ("python", "random", "seed"),
    ("numpy", "numpy.random", "seed"),
    ("torch", "torch.random", "manual_seed"),
    ("tensorflow", "tensorflow.python.framework.random_seed", "set_seed"),
    ("tensorflow", "tensorflow.python.framework.random_seed", "set_random_seed"),
)
# These make a new generator. Libraries make many for themselves, so only the job's own count.
_PRIVATE = (
    ("python.Random", "random", "Random.__init__"),
    ("numpy.default_rng", "numpy.random", "default_rng"),
    # Compiled classes can't be wrapped, but these two hand their seed to a module's function.
    ("numpy.RandomState", "numpy.random._mt19937", "operator.index"),
    ("numpy.SeedSequence", "numpy.random.bit_generator", "_coerce_to_uint32_array"),
    ("jax", "jax.random", "PRNGKey"),
    ("jax", "jax.random", "key"),
)
GENERATORS = tuple(sorted({generator for generator, _, _ in _SHARED + _PRIVATE}))

_STATES: dict[str, tuple[str, Callable[[Any], object]]] = {
    "python": ("random", lambda random: random.getstate()),
    "numpy": ("numpy.random", lambda random: _listed(random.get_state())),
    "torch": ("torch", lambda torch: torch.default_generator.get_state().tolist()),
}
_KEPT_SEEDS = 4


def _listed(state: tuple[Any, ...]) -> list[object]:
    return [part.tolist() if hasattr(part, "tolist") else part for part in state]


class Seeds:
    def __init__(self, journal: Journal, imports: ImportWatcher) -> None:
        self._journal = journal
        self._seeds: dict[str, list[object]] = {}
        self._first_states: dict[str, object] = {}
        self._drawn: set[str] = set()
        self._has_own_code = sys.argv[0] in ("", "-", "-c")
        on_audit("exec", self._executing)
        for row in _SHARED + _PRIVATE:
            imports.after_import(row[1], self._observer(row[0], row[2], row in _SHARED))
        for generator, (module, _) in _STATES.items():
            imports.after_import(module, self._state_keeper(generator))

    def _executing(self, caller: object, code: CodeType) -> None:
        """What was drawn before the job's own code, as by a notebook's kernel, does not count."""
        file = code.co_filename
        if not self._has_own_code and (file[0] != "<" or "ipython" in file) and is_users(file):
            self._has_own_code = True
            self._first_states.update(self._states())

    def _observer(self, generator: str, function: str, shared: bool) -> Callable[[Any], None]:
        def observe(call: Call) -> None:
            seeds = self._seeds.setdefault(generator, [])
            if len(seeds) >= _KEPT_SEEDS or not _counts(call.caller, shared):
                return
            is_method = function.endswith(".__init__")
            seed = _plain([*call.arguments[is_method:], *call.keywords.values(), None][0])
            # A SeedSequence passes on its place in a family too, and what entropy it drew itself.
            is_chosen = generator != "numpy.SeedSequence" or (type(seed) is int and seed < 2**64)
            if is_chosen and seed not in seeds:
                seeds.append(seed)
                self._journal.write(seeds={generator: seeds})

        def wrap(module: Any) -> None:
            if function == "operator.index":  # for this module alone
                module.operator = type(sys)("operator")
                vars(module.operator).update(vars(sys.modules["operator"]))
            intercept(module, function, observe)

        return wrap

    def _state_keeper(self, generator: str) -> Callable[[Any], None]:
        return lambda module: self._first_states.update({generator: _STATES[generator][1](module)})

    def forget_states(self) -> None:
        """Python reseeds its own generator in a forked child, which would look like a draw."""
        self._first_states.pop("python", None)

    def ignore_draws_while_importing(self, name: str) -> None:
        """Keras, for one, draws from the shared generators as it loads."""

        def imported() -> None:
            if is_installed(namespace(sys.modules.get(name)).get("__file__") or ""):
                self._first_states.update(self._states())

        self.drawn_without_seed()
        when_import_ends(name, imported)

    def _states(self) -> dict[str, object]:
        return {
            generator: attempt(read, sys.modules.get(module))
            for generator, (module, read) in _STATES.items()
            if generator in self._first_states
        }

    def drawn_without_seed(self) -> list[str]:
        for generator, state in self._states().items() if self._has_own_code else ():
            if state not in (None, self._first_states[generator]):
                self._drawn.add(generator)
        return sorted(generator for generator in self._drawn if not self._seeds.get(generator))


def _counts(caller: FrameType | None, shared: bool) -> bool:
    """What a package does while it is being imported is not the job's choice."""
    if shared:
        return origin(caller)[0] != "import"
    return caller is not None and is_own_code(caller.f_code.co_filename)


def _plain(seed: Any) -> object:
    """Raises TypeError for what is no seed as such: another generator, or a traced value."""
    if type(seed).__module__.partition(".")[0] == "numpy":
        seed = seed.entropy if hasattr(seed, "entropy") else seed.tolist()
    if seed is None or type(seed) is int:
        return seed
    if type(seed) in (str, bytes, float, bool, list, tuple):
        return repr(seed)[:10_000]
    raise TypeError(seed)
