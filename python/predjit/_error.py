"""The one exception for bad input."""

from __future__ import annotations


class Error(ValueError):
    """Bad input. str() of it is the diagnostic that the predjit command prints.

    `code` is a stable name such as "unknown-field", and `help` says what to do. `file`, `line` and `column` are None
    where they are unknown.
    """

    __module__ = "predjit"

    code: str = ""
    message: str = ""
    help: str = ""
    file: str | None = None
    line: int | None = None
    column: int | None = None
