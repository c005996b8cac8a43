"""Times best() and best_many() on a workload's problems, in native code.

    PYTHONPATH=build/python /usr/bin/python3 python/bench/benchmark.py LIBRARY WORKLOAD

It takes the problems of the workload's commonest device, as build/bin/predjit_benchmarks does. Compare pick_many()
with that program's pick/batch.
"""

import argparse
import collections
import timeit
from typing import Any, Callable

import numpy as np
import pandas as pd

import predjit


def nanoseconds(work: Callable[[], object], rows: int) -> float:
    return min(timeit.repeat(work, number=1, repeat=30)) * 1e9 / rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library")
    parser.add_argument("workload")
    parser.add_argument("--rows", type=int, default=100_000, help="about how many rows a table has")
    arguments = parser.parse_args()

    by_device: dict[tuple[Any, ...], list[dict[str, Any]]] = collections.defaultdict(list)
    for entry in predjit.read_workload(arguments.workload, arguments.library):
        by_device[tuple(entry["hardware"].items())].append(entry.get("problem") or entry["problems"][0])
    device, problems = max(by_device.items(), key=lambda each: len(each[1]))
    selector = predjit.open(arguments.library, **dict(device), engine="jit")

    def each_best() -> None:
        for problem in problems:
            selector.best(**problem)

    def each_call() -> None:
        for problem in problems:
            "".format(**problem)

    print(f"{nanoseconds(each_call, len(problems)):8.1f} ns  Python's own cost of passing **problem")
    fields = sum(map(len, problems)) / len(problems)
    print(f"{nanoseconds(each_best, len(problems)):8.1f} ns  best(**problem), with {fields:.0f} fields")
    usual = ["trans_a", "trans_b", "m", "n", "k", "a_type", "b_type", "c_type", "d_type", "compute_type"]
    call = "best(" + ", ".join(f"{name}={problems[0][name]!r}" for name in usual) + ")"
    seconds = min(timeit.repeat(call, number=10_000, repeat=30, globals={"best": selector.best}))
    print(f"{seconds * 1e5:8.1f} ns  best() with {len(usual)} keywords written out")

    repeats = max(1, arguments.rows // len(problems))
    # A float column cannot hold 2**64 - 1, which stands for no limit.
    objects = pd.DataFrame(problems * repeats)
    objects["workspace_size"] = np.array([each.get("workspace_size", 0) for each in problems] * repeats, "u8")
    categories = objects.astype({name: "category" for name in objects if objects[name].dtype == object})
    sizes = {name: objects[name].to_numpy() for name in "mnk"}
    kind = {name: value for name, value in problems[0].items() if not name.startswith(("ld", "stride_", "bias_len"))}
    tables = {
        f"{objects.shape[1]} columns, names as objects": objects,
        f"{objects.shape[1]} columns, names as categories": categories,
        "m, n and k, and the first problem's scalars": {**kind, **sizes},
    }
    for title, table in tables.items():
        for method in (selector.best_many, selector.pick_many):
            print(f"{nanoseconds(lambda: method(table), len(objects)):8.1f} ns  {method.__name__}: {title}")
    if not selector.status()["native"]:
        print("These are the interpreter's times:", selector.status()["reason"])


if __name__ == "__main__":
    main()
