#!/usr/bin/python3
"""Writes a made-up lazy library in hipBLASLt's dialect, of any size, and cases.jsonl with problems for it.

At scale 1 it is about as large as a gfx942 install: 47,000 solutions and 145,000 table entries in 450 children.
"""

import argparse
import itertools
import json
import random
from pathlib import Path
from typing import Any

import msgpack

Node = dict[str, Any]

TYPES = ["Half", "BFloat16", "Float", "Float8", "Int8"]
LAYOUTS = {("N", "N"): "Ailk_Bljk", ("N", "T"): "Ailk_Bjlk", ("T", "N"): "Alik_Bljk", ("T", "T"): "Alik_Bjlk"}
SIZES = [1, 4, 16, 32, 64, 128, 192, 256, 384, 512, 768, 1024, 2048, 3072, 4096, 8192, 16384]
TILES = [16, 32, 48, 64, 96, 128, 192, 256]
# Real records hold long names and many numbers that selection never reads.
TUNING = "_".join(f"P{number}V1" for number in range(70))
UNREAD = {f"tuningParameter{number}": number for number in range(50)}
PROPERTIES = [{"type": name, "index": 0} for name in ("FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize")]
ON_GFX942 = {"type": "AMDGPU", "value": {"type": "Processor", "value": "gfx942"}}


def leaf(name: str, value: Any, **index: int) -> Node:
    return {"type": name, **index, "value": value}


def rows(kind: str, pairs: list[tuple[Node, Node]]) -> Node:
    return {"type": kind, "rows": [{"predicate": predicate, "library": library} for predicate, library in pairs]}


def solution(index: int, shared: list[Node], problem_type: Node, dice: random.Random) -> Node:
    x, y, depth, split = dice.choice(TILES), dice.choice(TILES), dice.choice(TILES), dice.choice([1, 1, 1, 2, 4, 8])
    own = [
        leaf("WorkspaceCheck", [4, 0, split], index=0),
        leaf("WorkgroupNumberCheck", [x, y, split], index=0),
        leaf("LeadingFree0SizesGreaterOrEqual", dice.choice([1, 1, 4, 8])),
        leaf("BoundSizeMultiple", dice.choice([1, 1, 1, 8]), index=-1),
        leaf("BufferLoadOffsetLimitCheck", {"ShiftPtrElemB": 0, "ShiftPtrElemA": 0, "DUorMT1": y, "DUorMT0": depth}),
        leaf("BufferLoadOffsetLimitCheck_Beta", y),
        leaf("BufferStoreOffsetLimitCheck", y),
        leaf("GlobalSplitUCheckMinK", [32, split]),
    ]
    name = f"MT{x}x{y}x{depth}_GSU{split}_{TUNING}_{index}"
    return {"name": name, "kernelName": name, "problemType": problem_type, "hardwarePredicate": ON_GFX942,
            "problemPredicate": leaf("And", shared + own), "index": index,
            "sizeMapping": {"macroTile": [x, y, 1], "depthU": depth, "globalSplitU": split, **UNREAD}}


def child(indices: range, shared: list[Node], problem_type: Node, dice: random.Random) -> Node:
    def table(distance: str, count: int) -> Node:
        keys = sorted([dice.choice(SIZES), dice.choice(SIZES), 1, dice.randrange(1, 64) * 128] for _ in range(count))
        entries = [{"key": key, "index": index} for key, index in zip(keys, itertools.cycle(indices))]
        return {"type": "Matching", "properties": PROPERTIES, "distance": distance, "table": entries}

    tables = [({"type": "EqualityMatching"}, table("Equality", len(indices) // 2)),
              ({"type": "TruePred"}, table("GridBased", len(indices) * 5 // 2))]
    return {"solutions": [solution(index, shared, problem_type, dice) for index in indices],
            "library": rows("Problem", tables)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every child")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    dice = random.Random(1)
    by_operation: dict[str, list[tuple[Node, Node]]] = {}
    kinds = list(itertools.product(LAYOUTS, TYPES, TYPES[:3], [0, 1], [False, True], [False, True]))[:450]
    problems: list[Node] = []
    first = 0
    for number, ((trans_a, trans_b), source, result, bias, gradient, use_e) in enumerate(kinds):
        operation = f"Contraction_l_{LAYOUTS[trans_a, trans_b]}_Cijk_Dijk"
        types = {"a": source, "b": source, "c": result, "d": result, "compute": "Float"}
        tests = [leaf("TypesEqual", [source, source, result, result, source]), leaf("UseBias", bias),
                 leaf("UseGradient", gradient), leaf("UseE", use_e), leaf("StridedBatched", True),
                 leaf("Activation", "Hipblaslt_all"), leaf("GroupedGemm", False), leaf("F32XdlMathOp", "Float")]
        problem_type = {"operationIdentifier": operation, **{f"{key}Type": name for key, name in types.items()}}
        # As in real installs, a few children hold most of the solutions.
        indices = range(first, first + max(1, round(arguments.scale * (1000 if number % 15 == 0 else 40))))
        first = indices.stop
        name = f"TensileLibrary_{number}_gfx942"
        contents = child(indices, [leaf("OperationIdentifierEqual", operation), *tests], problem_type, dice)
        (arguments.folder / f"{name}.dat").write_bytes(msgpack.packb(contents))
        by_operation.setdefault(operation, []).append((leaf("And", tests), leaf("Placeholder", name)))
        if number % 15 == 0:
            problems.append({"trans_a": trans_a, "trans_b": trans_b, "use_bias": bias, "use_gradient": gradient,
                             "use_e": use_e, **{f"{key}_type": name for key, name in types.items()}})

    operations = {"type": "ProblemMap", "property": {"type": "OperationIdentifier"},
                  "map": {operation: rows("Problem", pairs) for operation, pairs in by_operation.items()}}
    master = {"solutions": [], "library": rows("Hardware", [(ON_GFX942, operations)])}
    (arguments.folder / "TensileLibrary_lazy_gfx942.dat").write_bytes(msgpack.packb(master))
    with (arguments.folder / "cases.jsonl").open("w") as cases:
        for _ in range(2000):
            sizes = {key: round(2 ** dice.uniform(0, 14)) for key in "mnk"}
            problem = {**dice.choice(problems), **sizes, "workspace_size": 1 << 26}
            print(json.dumps({"hardware": {"arch": "gfx942", "cu_count": 304}, "problem": problem}), file=cases)


if __name__ == "__main__":
    main()
