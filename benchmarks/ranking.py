"""Where the true cause of a public incident ranks among real, unrelated changes.

    python -m benchmarks.ranking [--misses]

Exits 1 if a figure is under its floor. docs/figures.md has the method.
"""

import json
import sys
from pathlib import Path

import envdiff

DATA = Path(__file__).parent / "incidents"
FIGURES = ("web top-1", "web top-3", "ml top-1", "ml top-3", "medium or high")
FLOORS = {
    "incidents.json": (0.85, 0.95, 0.60, 0.80, 0.90),
    "more-incidents.json": (0.80, 0.93, 0.55, 0.80, 0.90),
    "further-incidents.json": (0.80, 0.93, 0.50, 0.70, 0.85),
}
MOST_FALSE_ALARMS = {"high": 0, "medium": 4}


def hidden(incident, noise):
    """Two fingerprints. The incident's own facts win over the noise."""
    own = [incident["a"], incident["b"]] if incident else [{}, {}]
    changes = {k: pair for k, pair in noise["changes"].items() if not any(k in f for f in own)}
    sides = ({k: pair[side] for k, pair in changes.items()} | own[side] for side in (0, 1))
    return [envdiff.Fingerprint(facts) for facts in sides]


def findings(noise, incident=None):
    return envdiff.compare(*hidden(incident, noise)).findings


def place_of_cause(incident, noise):
    ranked = findings(noise, incident)
    for place, finding in enumerate(ranked, 1):
        if {finding.key, *finding.related} & set(incident["cause"]):
            return place, finding.level
    return len(ranked) + 1, "none"


def measure(incidents, noises):
    figures, misses = {}, []
    for kind in ("web", "ml"):
        sets = [noise for noise in noises if noise["kind"] == kind]
        found = [place_of_cause(i, sets[n % len(sets)]) for n, i in enumerate(incidents)]
        for top in (1, 3):
            figures[f"{kind} top-{top}"] = sum(place <= top for place, _ in found) / len(found)
        rated = sum(level in ("medium", "high") for _, level in found) / len(found)
        figures["medium or high"] = min(rated, figures.get("medium or high", 1))
        misses += [
            f"  {kind} {incident['id']} {incident['cause'][0]}: place {place}, {level}"
            for incident, (place, level) in zip(incidents, found, strict=True)
            if place > (1 if kind == "web" else 3) or level not in ("medium", "high")
        ]
    return figures, misses


def main():
    noises = json.loads((DATA / "noise.json").read_text())
    met = []
    for name, floors in FLOORS.items():
        figures, misses = measure(json.loads((DATA / name).read_text()), noises)
        print(name)
        for figure, floor in zip(FIGURES, floors, strict=True):
            print(f"  {figure:<16}{figures[figure]:.2f}  (floor {floor})")
            met.append(round(figures[figure], 2) >= floor)
        if "--misses" in sys.argv:
            print(*misses, sep="\n")
    levels = [f.level for noise in noises if noise["kind"] == "web" for f in findings(noise)]
    for level, most in MOST_FALSE_ALARMS.items():
        print(f"false alarms rated {level}: {levels.count(level)}  (at most {most})")
        met.append(levels.count(level) <= most)
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
