"""Reads what can be read only once."""

from __future__ import annotations

import os
import sys
from typing import IO, Any


def hold(workload: str | bytes | os.PathLike[Any] | IO[Any]) -> tuple[str, str | bytes | None]:
    """A workload's name and, unless it is an ordinary file, its contents. Ctrl-C stops the wait for a pipe."""
    if not isinstance(workload, (str, bytes, os.PathLike)):
        if not hasattr(workload, "read"):
            raise TypeError(f"a workload is a path or a file object, not {type(workload).__name__}")
        return str(getattr(workload, "name", "<stream>")), workload.read()
    name = os.fsdecode(workload)
    if name == "-":
        return "<stdin>", sys.stdin.buffer.read()
    if os.path.isfile(name) or os.path.isdir(name) or not os.access(name, os.R_OK):
        return name, None
    with open(name, "rb") as pipe:
        return name, pipe.read()
