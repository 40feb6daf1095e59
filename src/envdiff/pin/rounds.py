"""The switches that a job reaches, and the other machines that each round stands for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from envdiff.knowledge.pin import OWN, Switch, Target, is_among, switches
from envdiff.pin.machine import Machine
from envdiff.pin.search import Change, Round

# No variable pins this. It is tried so that a job which counts its CPUs is not called pinned.
CPU_COUNT = Switch(
    "cpu.count", "the number of CPUs", "cpu.count", pinned=OWN, tried=(OWN, OWN, "1")
)


def reached(machine: Machine, loaded: Sequence[str] | None, known: Sequence[str]) -> list[Switch]:
    """``loaded`` is None where it is unknown. ``known`` is the features of the job's numpy."""
    found = []
    for switch in switches():
        if switch.follows_cpu and not machine.levels:
            continue
        if loaded is not None and switch.loaded and not is_among(switch.loaded, loaded):
            continue
        if switch.variable == "NPY_DISABLE_CPU_FEATURES" and known:
            lists = {s: [n for n in v.split(",") if n in known] for s, v in switch.levels.items()}
            switch = switch._replace(levels={s: ",".join(v) for s, v in lists.items() if v})
        if switch.variable == "LC_ALL" and machine.other_locale:
            switch = switch._replace(tried=(OWN, machine.other_locale))
        found.append(switch)
    return [*found, CPU_COUNT]


def _tried(switch: Switch, number: int) -> str:
    return switch.tried[number] if number < len(switch.tried) else OWN


def unpinned(chosen: Sequence[Switch], number: int = 0, cpu: str | None = None) -> Round:
    """Each library is left to follow the CPU."""
    return Round([Change(s, None if s.follows_cpu else _tried(s, number)) for s in chosen], cpu)


def rounds(
    chosen: Sequence[Switch], target: Target | None, machine: Machine, emulated: Sequence[str]
) -> list[Round]:
    """This machine, then other levels by way of variables, then the emulated CPUs."""
    by_cpu = [switch for switch in chosen if switch.follows_cpu]
    others = [switch for switch in chosen if not switch.follows_cpu]
    stand_ins: list[list[Change]] = []
    if target is not None:
        # With every switch let go, the machine stands for its own level.
        for number, level in reversed(list(enumerate(machine.levels[:-1]))):
            if level != target:
                in_range = number > machine.levels.index(target)
                stand_ins.append([Change(s, s.value_at(level.simd), in_range) for s in by_cpu])
        if not emulated:
            stand_ins.append([Change(s, v) for s in by_cpu if (v := s.sibling.get(target.simd))])
    stand_ins += [[]] * (max(1, 2 - len(emulated)) - len(stand_ins))
    return [
        unpinned(chosen),
        *(Round([*c, *unpinned(others, n).changes]) for n, c in enumerate(stand_ins, 1)),
        *(unpinned(chosen, n, cpu) for n, cpu in enumerate(emulated, len(stand_ins) + 1)),
    ]


def variables(switch: Switch, value: str | None, own: Mapping[str, str]) -> dict[str, str | None]:
    """What to change among the user's ``own`` variables, for a switch to have this value."""
    if value == OWN:
        return {}
    outranking = None if value is None else "" if switch.follows_cpu else value
    changed = {name: outranking for name in switch.outranked if own.get(name, value) != value}
    if switch.separator:
        name = next(iter(switch.levels.values())).partition("=")[0]
        settings = own.get(switch.variable, "").split(switch.separator)
        kept = [setting for setting in settings if setting.partition("=")[0] != name]
        value = switch.separator.join(filter(None, [*kept, value])) or None
    return {switch.variable: value, **changed}
