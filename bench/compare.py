#!/usr/bin/python3
"""Times predjit beside upstream's own code, and prints upstream's figure over ours.

A client is a program linked with upstream's host library. Run as `CLIENT time LIBRARY CASES`, it prints the keys of
`predjit bench --format json`, and also those of a cache hit: best_cached, or top1_cached.
"""

import argparse
import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

Figures = dict[str, Any]

CASES = [
    "tensile/shipped_gfx906",
    "tensile/rocBLAS_Full",
    "tensile/rocblas_gfx942",
    "tensilelite/gfx1201",
    "tensilelite/gfx942_pure",
    "tensilelite/gfx942.llm",
]


@dataclass(frozen=True)
class Measure:
    """In a key, `pick` stands for the query that the dialect's BLAS library makes."""

    name: str
    unit: str
    target: float
    ours: str
    theirs: Optional[str] = None


MEASURES = [
    Measure("Pick, mean", "ns", 40, "pick.mean"),
    Measure("Pick, p99", "ns", 40, "pick.p99"),
    Measure("Pick against a cache hit", "ns", 4, "pick.mean", "pick_cached.mean"),
    Measure("Top 8", "ns", 25, "top8.mean"),
    Measure("All solutions", "ns", 200, "all.mean"),
    Measure("One predicate, passing", "ns", 30, "predicate_ns.passing"),
    Measure("Open to first answer", "ms", 2, "first_select_ms"),
    Measure("Load every child", "ms", 5, "load_all_ms"),
    Measure("Peak memory after that", "MB", 4, "peak_rss_mb"),
]


def figure(runs: list[Figures], key: str) -> Optional[float]:
    """The median over the runs, or None if the dialect has no such figure."""
    values: list[float] = []
    for run in runs:
        value: Any = run
        for part in key.replace("pick", "top1" if "top1" in run else "best").split("."):
            value = value and value[part]
        values.append(value)
    return statistics.median(values) if all(values) else None


def master_of(folder: Path) -> Path:
    return [*folder.glob("TensileLibrary_lazy_*.dat"), *folder.glob("*.dat")][0]


def measure(arguments: argparse.Namespace, cases: str) -> tuple[list[Figures], list[Figures]]:
    """The two programs take turns, so that both meet the same noise."""
    dialect, name = cases.split("/")
    master = master_of(arguments.corpus / dialect / name.split(".")[0])
    inputs = [str(master), str(arguments.corpus / dialect / "cases" / f"{name}.jsonl")]
    commands = [
        [dict(arguments.client)[dialect], "time", *inputs],
        [arguments.predjit, "bench", *inputs, "--format", "json", "--engine", arguments.engine],
    ]
    theirs: list[Figures] = []
    ours: list[Figures] = []
    for _ in range(arguments.rounds):
        for command, runs in zip(commands, (theirs, ours)):
            runs.append(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))
    print(f"{cases}: {json.dumps(ours[-1])}", file=sys.stderr)
    return theirs, ours


Pairs = dict[str, tuple[float, float]]  # For each case file, upstream's figure and ours.


def pairs_of(each: Measure, results: dict[str, tuple[list[Figures], list[Figures]]]) -> Pairs:
    found = {name: (figure(theirs, each.theirs or each.ours), figure(ours, each.ours))
             for name, (theirs, ours) in results.items()}
    return {name: (theirs, ours) for name, (theirs, ours) in found.items() if theirs and ours}


def mean_ratio(pairs: Pairs) -> float:
    return statistics.geometric_mean(theirs / ours for theirs, ours in pairs.values())


def short(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.10g}"


def print_tables(names: list[str], table: dict[Measure, Pairs]) -> None:
    def row(*cells: str) -> None:
        print("| " + " | ".join(cells) + " |")

    row("Upstream over predjit", "Target", "Geometric mean", *names)
    row(*["---"] * (len(names) + 3))
    for each, pairs in table.items():
        ratios = [short(pairs[name][0] / pairs[name][1]) if name in pairs else "" for name in names]
        row(each.name, short(each.target), f"**{short(mean_ratio(pairs))}**", *ratios)
    print()
    row("Upstream / predjit", *names)
    row(*["---"] * (len(names) + 1))
    for each, pairs in table.items():
        row(f"{each.name}, {each.unit}", *[" / ".join(map(short, pairs.get(name, ()))) for name in names])


def plot(names: list[str], table: dict[Measure, Pairs], path: Path) -> None:
    from matplotlib import pyplot, ticker

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "predjit"})
    picture, axes = pyplot.subplots(figsize=(9, 4.6), layout="constrained")
    for name, marker in zip(names, "osD^vP*X" * len(names)):
        points = [(pairs[name][0] / pairs[name][1], y) for y, pairs in enumerate(table.values()) if name in pairs]
        axes.scatter(*zip(*points), marker=marker, label=name, alpha=0.8, zorder=2)
    axes.scatter([each.target for each in table], range(len(table)), marker="|", s=400, color="black", label="target")
    axes.set_xscale("log")
    axes.set_xlim(left=1)
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,g}x"))
    axes.set_yticks(range(len(table)), [each.name for each in table])
    axes.invert_yaxis()
    axes.set_xlabel("Upstream's time or memory over predjit's")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", markerscale=0.8)
    picture.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help="DIALECT/NAME of each case file")
    parser.add_argument("--client", action="append", required=True, type=lambda text: text.split("=", 1),
                        metavar="DIALECT=PATH", help="upstream's client for a dialect")
    parser.add_argument("--predjit", default="build/bin/predjit")
    parser.add_argument("--corpus", type=Path, default=Path("build/corpus"), help="see scripts/unpack-corpus.sh")
    parser.add_argument("--engine", default="tiered")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median over these")
    parser.add_argument("--plot", type=Path, help="an .svg or .png to write; needs matplotlib")
    arguments = parser.parse_args()
    for cases in arguments.cases:
        if cases.split("/")[0] not in dict(arguments.client):
            parser.error(f"no --client is for {cases}")

    results = {cases.split("/")[1]: measure(arguments, cases) for cases in arguments.cases}
    table = {each: pairs for each in MEASURES if (pairs := pairs_of(each, results))}
    print_tables(list(results), table)
    if arguments.plot:
        plot(list(results), table, arguments.plot)


if __name__ == "__main__":
    main()
