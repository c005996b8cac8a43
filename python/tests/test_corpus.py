"""Upstream's recorded answers, through each way of asking."""
import collections
import subprocess

import pandas as pd
import pytest
from conftest import BUILD, ROOT, json_lines

import predjit


@pytest.fixture(scope="module")
def corpus():
    packed = ROOT.parent / "shared/corpus"
    if not packed.is_dir():
        pytest.skip("../shared/corpus is missing")
    subprocess.run(["bash", ROOT / "scripts/unpack-corpus.sh", packed, BUILD / "corpus"], check=True)
    return BUILD / "corpus"


def indices(solutions):
    return [each.index for each in solutions]


def by_selector(corpus, dialect, name):
    library = predjit.Library(corpus / dialect / name.split(".")[0])
    cases = collections.defaultdict(list)
    for case in json_lines((corpus / dialect / "cases" / f"{name}.jsonl").read_text()):
        cases[tuple(case["hardware"].items())].append(case)
    return [(predjit.open(library, **dict(device), engine="interpreter"), each) for device, each in cases.items()]


@pytest.mark.parametrize("dialect, name", [("tensile", "shipped_gfx906"), ("tensilelite", "small")])
def test_cases(corpus, dialect, name):
    for selector, cases in by_selector(corpus, dialect, name):
        for case in cases:
            assert getattr(selector.best(**case["problem"]), "index", None) == case["best"]
            if "top" in case:
                assert indices(selector.top(8, **case["problem"])) == case["top"]
            if "all" in case:
                assert indices(selector.all(**case["problem"])) == case["all"]
        frame = pd.DataFrame([case["problem"] for case in cases], dtype=object)
        assert selector.best_many(frame).tolist() == [-1 if case["best"] is None else case["best"] for case in cases]


def test_groups(corpus):
    for selector, cases in by_selector(corpus, "tensilelite", "small.grouped"):
        for case in cases:
            assert indices(selector.top_grouped(8, case["problems"])) == case["top"]
            if "all_gemm_type" in case:
                assert indices(selector.all_of_type_grouped(case["problems"])) == case["all_gemm_type"]
