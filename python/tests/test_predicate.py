import copy
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from conftest import HALF

import predjit
from predjit import Predicate

And, Or, Not = Predicate.And, Predicate.Or, Predicate.Not
TRUE, FALSE = Predicate("TruePred"), Predicate("FalsePred")
A, B, C = Predicate("A"), Predicate("B", value=2), Predicate("C", 1, [1, 2])


def multiple(value):
    return Predicate("Free0SizeMultiple", 0, value)


class Foreign:
    def __init__(self, **state):
        self.state = lambda: state


def test_state_comes_back():
    state = {"type": "And", "value": [{"type": "X", "index": -1, "value": {"b": 2**64 - 1, "a": [True, 0.5, "é"]}}]}
    predicate = Predicate.from_state(state)
    assert predicate.state() == state and (predicate.type, predicate.index) == ("And", None)
    assert pickle.loads(pickle.dumps(predicate)) == copy.deepcopy(predicate) == predicate


def test_objects_with_a_state():
    assert Predicate.from_state(Foreign(type="Or", value=(Foreign(type="A"), B))) == A | B
    assert And([Foreign(type="A"), B.state()]) == And(A, B) == A & B
    assert Not(Foreign(type="A")) == ~A


def test_building():
    assert And([]) == Or([]) == And() == TRUE and And([A]) == Or(iter([A])) == And(A) == A
    assert [str(each) for each in (A, B, C, Predicate("D", 3))] == ["A", "B(2)", "C(index=1, value=[1, 2])", "D(3)"]


def test_equality_hash_and_order():
    one, other = Predicate("X", value={"a": 1, "b": 2}), Predicate("X", value={"b": 2, "a": 1})
    assert one == other and len({one, other, A, Predicate("A")}) == 2 and A != B and A != "A"
    zebra = Predicate("Zebra")
    assert sorted([TRUE, zebra, multiple(16), multiple(4), A]) == [A, multiple(4), multiple(16), zebra, TRUE]


@pytest.mark.parametrize("given, wanted", [
    (And(C, TRUE, And(B, A), B), And(A, B, C)),
    (Or(A, TRUE), TRUE),
    (And(A, Not(A)), FALSE),
    (Not(Not(A)), A),
    (And(A, Or(A, B)), A),
    (Predicate("Or", value=[]), FALSE),
    (And(multiple(4), multiple(6)), multiple(12)),
    (Or(multiple(4), multiple(8)), multiple(4)),
    (And(Predicate("SizeGreaterThan", 0, 9), Predicate("SizeLessThan", 0, 5)), FALSE),
    (And(Predicate("EqualityMatching"), TRUE), Predicate("EqualityMatching")),
    (Predicate("AMDGPU", value=And(A, TRUE)), Predicate("AMDGPU", value=A)),
])
def test_simplify(given, wanted):
    assert given.simplify().state() == wanted.state()


def test_simplify_keeps_the_meaning():
    choose = random.Random(3)

    def tree(depth):
        if depth == 0:
            name = choose.choice(["SizeMultiple", "SizeGreaterThan", "SizeLessThan", "SizeEqual"])
            return choose.choice([Predicate(name, choose.randrange(2), choose.randrange(1, 9))] * 9 + [TRUE, FALSE])
        made = choose.choice([And, Or])(tree(choose.randrange(depth)) for _ in range(choose.randrange(1, 4)))
        return ~made if choose.random() < 0.2 else made

    m, n = np.indices((25, 25)).reshape(2, -1)
    for given in (tree(4) for _ in range(100)):
        simple = given.simplify()
        assert simple.simplify() == simple
        before, after = (each.compile(engine="interpreter").many(**HALF, m=m, n=n, k=1) for each in (given, simple))
        assert (before == after).all(), given


@pytest.mark.parametrize("engine", ["jit", "interpreter"])
def test_compile_for_gemm(engine):
    function = And(multiple(4), Predicate("BetaZero")).compile(engine=engine)
    assert function(**HALF, m=8, n=1, k=1) is True and function(**HALF, m=8, n=1, k=1, beta=1) is False
    assert function.many(**HALF, m=np.arange(3, 9), n=1, k=1).tolist() == [False, True, False, False, False, True]
    assert function.many(pd.DataFrame({"beta": [np.nan, -1]}), **HALF, m=4, n=1, k=1).tolist() == [True, False]
    assert function.explain(**HALF, m=6, n=1, k=1)["holds"] is False
    assert predjit.compile("m * n + lda", engine=engine).many(**HALF, m=[2, 3], n=5, k=1).tolist() == [12, 18]


def test_hardware_predicates_need_a_device():
    predicate = Predicate("AMDGPU", value=Predicate("CUCount", value=60))
    found = [predicate.compile(arch="gfx906", cu_count=count)(**HALF, m=1, n=1, k=1) for count in (60, 64)]
    assert found == [True, False]
    with pytest.raises(predjit.Error, match="no device"):
        predicate.compile()


@pytest.mark.parametrize("engine", ["jit", "interpreter"])
def test_compile_for_a_dtype(engine):
    dtype = np.dtype([("on", "?"), ("m", "i4"), ("note", "U3"), ("tile", [("size", "u2", 2)]), ("scale", "f4")])
    rows = np.zeros(6, dtype)
    rows["on"], rows["m"], rows["scale"] = [1, 1, 1, 1, 1, 0], [4, 6, 8, 12, 16, 4], 0.5
    rows["tile"]["size"][:, 1] = [9, 9, 9, 1, 9, 9]
    types = {"On": "on", "TileAbove": lambda index, value: f"tile.size[{index}] > {value}"}
    function = And(Predicate("On"), Predicate("TileAbove", 1, 8), multiple(4)).compile(dtype, types, engine=engine)
    wanted = [True, False, True, False, True, False]
    assert function(rows).tolist() == wanted and function(rows[::-2]).tolist() == wanted[::-2]
    assert function(rows.reshape(2, 3)).shape == (2, 3) and function(rows[0]) and not function(rows[1])
    assert predjit.compile("scale * 3", dtype, engine=engine)(rows[:1]).tolist() == [1.5]


def test_a_dtypes_fields_by_name():
    function = predjit.compile("a > b", [("a", "u1"), ("b", "u1")])
    assert function(a=2, b=1) is True and function.many(pd.DataFrame({"a": [1, 3]}), b=2).tolist() == [False, True]
    for fields, text in [(dict(a=256, b=0), "a: a value does not fit"), (dict(a=1), "no value for b"),
                         (dict(aa=1, b=1), "no field is named 'aa'")]:
        with pytest.raises(predjit.Error, match=text):
            function(**fields)


def test_bad_predicates():
    cycle = {"type": "Not"}
    cycle["value"] = cycle
    for make, text in [
        (lambda: Predicate.from_state(cycle), "levels of nesting"),
        (lambda: Predicate.from_state({"value": 1}), "type"),
        (lambda: Predicate("And", value=3), "expected a list"),
        (lambda: Predicate("Free0SizeMultipel", 0, 4).compile(), "did you mean 'Free0SizeMultiple'"),
        (lambda: multiple(0).compile(), "Free0SizeMultiple"),
        (lambda: multiple(4).compile([("n", "u8")]), "'m', which the struct lacks"),
        (lambda: TRUE.compile("u8"), "not a structured dtype"),
        (lambda: TRUE.compile([("m", ">u8")]), "byte order"),
    ]:
        with pytest.raises(predjit.Error, match=text):
            make()
    with pytest.raises(ZeroDivisionError):
        A.compile(types={"A": lambda index, value: 1 / 0})
