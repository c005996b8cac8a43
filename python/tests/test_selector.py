import gc
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import HALF, LIBRARY, command

import predjit

SIZES = dict(m=4096, n=4096, k=4096)


def index(solution):
    return -1 if solution is None else solution.index


def test_queries(selector):
    best = selector.best(**HALF, **SIZES)
    assert (best.index, best.name, best.file) == (4, "Cijk_Ailk_Bljk_HHS_MT128x128x32", "TensileLibrary_HH_NN_gfx942")
    assert best.kernel_name == best.name and best.record["sizeMapping"]["macroTile"] == [128, 128, 1]
    assert selector.pick(**HALF, **SIZES) == best == selector.library.find(4)
    assert [each.index for each in selector.top(2**40, **HALF, **SIZES)] == [4, 5]
    assert selector.top(1, **HALF, **SIZES) == [best] and selector.top(0, **HALF, **SIZES) == []
    assert [each.index for each in selector.all(**HALF, m=8, n=8, k=8)] == [5]
    assert [each.index for each in selector.all_of_type(**HALF, m=8, n=8, k=8)] == [4, 5]
    assert selector.accepts(5, **HALF, m=8, n=8, k=8) and not selector.accepts(best, **HALF, m=8, n=8, k=8)
    assert selector.best(**HALF, m=8, n=8, k=7) is None and selector.library.find(99) is None


def test_a_solution_outlives_its_selector():
    best = predjit.open(LIBRARY, device="mi300x").best(**HALF, **SIZES)
    gc.collect()
    assert best.record["index"] == 4


def test_devices(selector):
    assert selector.device == {"arch": "gfx942", "cu_count": 304}
    assert predjit.open(str(LIBRARY), cu_count=80).device == {"arch": "gfx942", "cu_count": 80}
    other = predjit.open(selector.library, device="mi300x", cu_count=228, is_apu=1)
    assert other.library is selector.library and (other.device["cu_count"], other.device["is_apu"]) == (228, 1)
    assert predjit.open(other, device="mi300x").device == selector.device
    assert predjit.open(selector.library, "gfx90a", 104).best(**HALF, **SIZES) is None


def test_native_code(selector):
    if not Path(predjit.__file__).with_name("libpredjit_jit.so").exists():
        pytest.skip("the JIT module is not built")
    selector.warm_up()
    assert selector.status()["native"]


def test_explain(selector):
    why = selector.explain(**HALF, m=1024, n=1024, k=100)
    assert (why.solution, why.index, why.match) == (None, None, "none")
    assert "k = 100 is not a multiple of 8" in str(why)
    why = selector.explain(**HALF, m=8, n=8, k=8, solution=4)
    assert why.solution == selector.best(**HALF, m=8, n=8, k=8) and why.to_dict()["match"] == why.match
    assert "k = 8 is not a multiple of 32" in why.text()


def test_numpy_scalars_and_gaps_are_fields_too(selector):
    assert selector.best(**HALF, m=np.int32(4096), n=np.uint64(4096), k=4096.0, lda=None, beta=np.float32(1)).index == 4


@pytest.mark.parametrize("fields, text", [
    (dict(bacth=2), "error[unknown-field]: no field is named 'bacth'\n  help: did you mean 'batch'?"),
    (dict(a_type="Hlaf"), "did you mean 'Half'?"),
    (dict(m=-1), "m: expected an integer from 0 to 2^64-1, found -1"),
    (dict(m=1.5), "m: expected an integer from 0 to 2^64-1, found 1.5"),
    (dict(m=2**64), "m: the integer does not fit in 64 bits"),
    (dict(m=2.0**60), "too large to be exact"),
    (dict(m="8"), "m: expected an integer"),
    (dict(m=object()), "m: expected plain data"),
    (dict(use_bias=256), "use_bias: 256 does not fit in 8 bits"),
    (dict(k=None), "the problem has no k"),
])
def test_bad_fields(selector, fields, text):
    problem = {**HALF, **SIZES, **fields}
    columns = {**problem, **{name: [value] for name, value in fields.items()}}
    for ask, given in [(selector.best, problem), (selector.all, problem), (selector.best_many, columns)]:
        with pytest.raises(predjit.Error) as raised:
            ask(**given)
        assert text in str(raised.value)


def test_bad_calls(selector):
    with pytest.raises(TypeError, match="keywords"):
        selector.best(HALF)
    with pytest.raises(predjit.Error, match="did you mean 'cu_count'"):
        predjit.open(LIBRARY, cu_cuont=304)
    with pytest.raises(predjit.Error, match="CU count is missing"):
        predjit.open(LIBRARY, arch="gfx942")
    with pytest.raises(predjit.Error, match="count: expected"):
        selector.top(-1, **HALF, **SIZES)


def test_an_error_is_the_commands(tmp_path):
    path = tmp_path / "broken.yaml"
    path.write_text("solutions: []\nlibrary: {type: Hardwear, rows: []}\n")
    with pytest.raises(predjit.Error) as raised:
        predjit.open(path, device="mi300x")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line) == (str(path), 2)
    run = command("select", path, "--device", "mi300x", "-m", 1, "-n", 1, "-k", 1, "--trans", "NN", "--type", "f16")
    assert run.stderr == f"{error}\n"


@pytest.fixture
def frame():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({name: random.integers(1, 20, 500) ** 2 * 4 for name in "mnk"})
    frame["trans_a"] = random.choice(["N", "T"], len(frame))
    frame["use_bias"] = (frame.trans_a == "T").astype(int)
    frame["ldd"] = np.where(random.random(len(frame)) < 0.3, 2**25, np.nan)
    return frame.assign(**{name: value for name, value in HALF.items() if name not in frame})


@pytest.mark.parametrize("form", [
    lambda frame: frame,
    lambda frame: frame.astype("category"),
    lambda frame: frame.astype(object),
    lambda frame: frame.convert_dtypes(),
    lambda frame: frame.astype({"m": "u2", "n": "f4", "k": "i2"}),
    lambda frame: frame.to_dict("list"),
    lambda frame: frame.to_records(index=False, column_dtypes={"trans_a": "U3", "a_type": "S9", "m": ">i4"}),
    lambda frame: {**{name: frame[name].to_numpy()[::-1].copy()[::-1] for name in frame},
                   "ldd": np.ma.array(np.full(len(frame), 2**25), mask=frame.ldd.isna())},
])
def test_best_many_is_best_for_each_row(selector, frame, form):
    wanted = [index(selector.best(**row)) for row in frame.to_dict("records")]
    assert len(set(wanted)) > 3 and -1 in wanted
    found = selector.best_many(form(frame))
    assert found.dtype == np.int32 and found.tolist() == wanted


def test_scalars_broadcast(selector, frame):
    assert selector.best_many(**HALF, m=4096, n=4096, k=np.array([4096, 8, 7])).tolist() == [4, 5, -1]
    assert selector.pick_many(**HALF, **SIZES).tolist() == [4]
    assert selector.best_many(frame[:0]).shape == (0,)
    assert set(selector.best_many(frame, a_type="Float")) == {-1}


@pytest.mark.parametrize("columns, text", [
    (dict(m=np.arange(3), n=np.arange(2)), "m has 3 rows, and n has 2"),
    (dict(m=np.ones((2, 2), int)), "one dimension"),
    (dict(m=np.r_[np.ones(300, int), -5]), "row 300: m: expected an integer from 0 to 2^64-1, found -5"),
    (dict(m=np.r_[np.ones(300), np.nan]), "row 300: the problem has no m"),
    (dict(a_type=pd.Categorical(["Half", "Halt"], ["unused", "Half", "Halt"])), "row 1: a_type: no "),
    (dict(a_type=np.array([1, 2])), "row 0: a_type: expected a string"),
    (dict(c_equals_d=np.array([1, 2])), "row 1: c_equals_d: expected true or false"),
])
def test_bad_columns(selector, columns, text):
    with pytest.raises(predjit.Error) as raised:
        selector.best_many(**{**HALF, **SIZES, **columns})
    assert text in str(raised.value)


def test_threads_share_a_selector(selector, frame):
    wanted, found = selector.best_many(frame).tolist(), []
    threads = [threading.Thread(target=lambda: found.append(selector.best_many(frame).tolist())) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [wanted] * 4


# The work would take many minutes. The other thread can send the signal only if the GIL is free meanwhile.
INTERRUPTED = f"""
import os, sys, threading, numpy, predjit
selector = predjit.open(sys.argv[1], device="mi300x", engine="interpreter")
selector.best_many(**{HALF}, m=[8], n=8, k=8)
sizes = numpy.broadcast_to(4096, 2**28)
threading.Timer(0.5, os.kill, [os.getpid(), {signal.SIGINT}]).start()
try:
    selector.best_many(**{HALF}, m=sizes, n=sizes, k=sizes)
    print("finished")
except KeyboardInterrupt:
    print("interrupted")
"""


def test_ctrl_c_stops_a_batch():
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + INTERRUPTED
    run = subprocess.run([sys.executable, "-c", script, LIBRARY], capture_output=True, text=True, timeout=120)
    assert (run.stdout, run.stderr) == ("interrupted\n", "")
