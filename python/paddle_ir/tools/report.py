"""How results are shown: tables, JSON and progress."""

from __future__ import annotations

import dataclasses
import json
import math
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any

# The metadata of a report's field that is too bulky for JSON.
NOT_IN_JSON = {"json": False}


@dataclasses.dataclass
class Report:
    """What a command found."""

    @property
    def ok(self) -> bool:
        """False if the command found the fault that it looks for."""
        return True

    def sections(self) -> Iterable[str]:
        """The paragraphs of the text. Empty ones are left out."""
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(filter(None, self.sections()))

    def to_json(self) -> str:
        """The fields as strict JSON, in which NaN and the infinities are null."""
        return json.dumps({"ok": self.ok, **plain(self)}, indent=1)


def plain(value: Any) -> Any:
    """The value in the types that JSON has."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.metadata != NOT_IN_JSON]
        return {name: plain(getattr(value, name)) for name in names}
    return value


def printable(text: str) -> str:
    """Spells out control characters, so that a name from a model cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns whose titles start with `>` are aligned right. No rows give no text."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    if not cells:
        return ""
    cells.insert(0, [title.lstrip(">") for title in header])
    # One long name should not push all the other rows apart.
    widths = [min(max(map(len, column)), 48) for column in zip(*cells, strict=True)]
    pads = [str.rjust if title.startswith(">") else str.ljust for title in header]
    lines = ([pad(c, w) for pad, c, w in zip(pads, row, widths, strict=True)] for row in cells)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def facts(**values: object) -> str:
    """A line for each value that is not None."""
    shown = {key.replace("_", " "): value for key, value in values.items() if value is not None}
    width = max(map(len, shown))
    return "\n".join(f"{key:{width}}  {printable(str(value))}" for key, value in shown.items())


def figure(value: float | None) -> str:
    """At least three significant digits, with an exponent only at the extremes."""
    if value is None:
        return "-"
    return f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def amount(count: float) -> str:
    """Such as `1.17 M`."""
    for unit, size in (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if count >= size:
            return f"{figure(count / size)} {unit}"
    return figure(count)


def shape_text(shape: Sequence[int] | None) -> str:
    """As `--shape` takes it, with `?` for a dynamic extent."""
    if shape is None:
        return "any"
    return "x".join(str(n) if n >= 0 else "?" for n in shape) or "scalar"


def short_label(label: str) -> str:
    """An op's label without the dialect that nearly all have."""
    return label.removeprefix("pd_op.")


class Progress:
    """One line on stderr that says what is going on, if that is a terminal."""

    def __init__(self) -> None:
        self._is_shown = sys.stderr is not None and sys.stderr.isatty()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *exception: object) -> None:
        self.show("")

    def show(self, text: str, done: int = 0, total: int = 0) -> None:
        if not self._is_shown:
            return
        if total:
            text = f"[{'#' * (20 * done // total):20}] {text}"
        line = printable(text)[: shutil.get_terminal_size().columns - 1]
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
