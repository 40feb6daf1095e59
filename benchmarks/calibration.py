"""How often the cause is first, and whether scores are probabilities, on a part of the corpus.

    python -m benchmarks.calibration PART [--plot FILE] [--misses]

A cause counts only as a finding's own key. The plot needs Matplotlib.
"""

import argparse
import sys
from collections import defaultdict
from statistics import mean

from benchmarks.corpus import cases, scoring
from benchmarks.corpus.design import PARTS
from benchmarks.corpus.work import Work
from benchmarks.timing import judge

BINS = 5
# Most findings are plainly harmless, and would make any error look small.
WORTH_READING = 0.05


def binned(findings):
    """For each range of scores: how many findings, their mean score, and the share of causes."""
    bins = defaultdict(list)
    for score, is_cause in findings:
        bins[min(int(score * BINS), BINS - 1)].append((score, is_cause))
    return [(len(rows), *map(mean, zip(*rows, strict=True))) for _, rows in sorted(bins.items())]


def error(findings):
    return sum(n * abs(score - share) for n, score, share in binned(findings)) / len(findings)


def plot(findings, path):
    import matplotlib.pyplot as pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "envdiff"})
    figure, axes = pyplot.subplots(figsize=(4.2, 4.2), layout="constrained")
    counts, scores, shares = zip(*binned(findings), strict=True)
    axes.plot([0, 1], [0, 1], "--", color="grey")
    axes.plot(scores, shares, "o-")
    for count, *point in zip(counts, scores, shares, strict=True):
        axes.annotate(f"n={count}", point, xytext=(0, 8), textcoords="offset points", ha="center")
    axes.set(xlabel="Score", ylabel="Share that are causes", xlim=(-0.05, 1.08), ylim=(-0.05, 1.08))
    figure.savefig(path, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--plot")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    work, places, findings, wrongly_cleared = Work(), [], [], 0
    for case in scoring.recorded(work, cases.load(work, arguments.part)):
        found = scoring.report(*(case.run_file(work, side) for side in "ab"))["findings"]
        places.append(scoring.rank(case, found) or len(found) + 1)
        findings += [(f["score"], bool(case.cause_named_by(f["key"]))) for f in found]
        wrongly_cleared += all(f["cleared"] for f in found if case.cause_named_by(f["key"]))
        if arguments.misses and places[-1] > 1:
            print(f"{case.id}: {case.causes} is at {places[-1]}, and {found[0]['key']} first")
    read = [finding for finding in findings if finding[0] >= WORTH_READING]
    print(f"{len(places)} cases; every cause was cleared in {wrongly_cleared}")
    for count, score, share in binned(read):
        print(f"{count:>5} findings scored about {score:.2f}, and {share:.2f} of them are causes")
    if arguments.plot:
        plot(read, arguments.plot)
    met = [
        judge("cause is not first", mean(place > 1 for place in places), 0.15),
        judge("cause is not in the top 3", mean(place > 3 for place in places), 0.05),
        judge("calibration error, all findings", error(findings), 0.1),
        judge(f"calibration error, scores from {WORTH_READING}", error(read), 0.1),
    ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
