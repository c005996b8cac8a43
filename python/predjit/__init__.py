"""Picks kernels from rocBLAS's and hipBLASLt's libraries as they would, and works with Tensile's predicate trees.

    selector = predjit.open("/opt/rocm/lib/rocblas/library", arch="gfx906", cu_count=60)
    solution = selector.best(trans_a="N", trans_b="T", m=4096, n=1024, k=512, a_type="Float", b_type="Float",
                             c_type="Float", d_type="Float", compute_type="Float")
"""

from ._error import Error
from ._predjit import (
    Explanation, Function, Library, Predicate, Selector, Solution, check, compile_bundle, diff, diff_solutions,
    read_workload)
from ._predjit import __version__ as __version__, compile as compile, open as open  # noqa: F401

# open and compile are public too, but `from predjit import *` must not hide the built-in ones.
__all__ = [
    "Error", "Explanation", "Function", "Library", "Predicate", "Selector", "Solution", "check", "compile_bundle",
    "diff", "diff_solutions", "read_workload"]
