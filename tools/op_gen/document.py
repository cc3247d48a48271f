"""Writes docs/ops.md from the op records: document.py"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2
from records import Op, read_family

ROOT = Path(__file__).resolve().parents[2]
DIALECT = ROOT / "paddle" / "dialect"
PAGE = ROOT / "docs" / "ops.md"
DTYPES = {
    "Any": "all",
    "Number": "all but bool",
    "Ordered": "all but complex",
    "OrderedNumber": "integers, floats",
    "Bits": "bool, integers",
    "Float": "floats",
    "WideFloat": "float32, float64",
    "Complex": "complex",
    "Inexact": "floats, complex",
}
CALL = re.compile(r"(?<![\w.:])(?:(\w+)::)?([A-Z]\w*)(?=[(<,)])")
DEFINED_NAME = re.compile(r"(?:class|struct) (\w+)|(\w+)\(")


@dataclass(frozen=True)
class Function:
    namespace: str
    name: str
    file: Path | None = None  # For one that is private to its file.


class CallGraph:
    """Which plain kernels a decomposition can reach, read from the names in its formatted source.

    The ops of prim.yaml have emitters, so they are not counted.
    """

    def __init__(self) -> None:
        self.kernels: dict[Function, str] = {}
        self.bodies: dict[Function, list[tuple[Path, str]]] = {}
        for folder, namespace in (("pd_op", "pd"), ("prim", "prim"), ("nd", "nd")):
            for path in sorted((DIALECT / folder).iterdir()):
                if path.suffix != ".yaml":
                    self.add_source(path, namespace)
                elif path.stem != "prim":
                    self.add_family(path, namespace)

    def add_family(self, path: Path, namespace: str) -> None:
        for op in read_family(path):
            function = Function(namespace, op.function)
            if "kernel" in op.fields:
                self.kernels[function] = op.name
            self.bodies.setdefault(function, []).append((path, op.fields.get("decompose", "")))

    def add_source(self, path: Path, namespace: str) -> None:
        private = False
        for text in re.split(r"\n(?=[A-Za-z]|}  // namespace)", path.read_text(encoding="utf-8")):
            if text.startswith(("namespace {", "}  // namespace")):
                private = text.startswith("namespace")
            elif match := DEFINED_NAME.search(text := re.sub(r"//.*", "", text)):
                function = Function(namespace, match[1] or match[2], path if private else None)
                self.bodies.setdefault(function, []).append((path, text))

    def callees(self, function: Function) -> Iterator[Function]:
        for path, text in self.bodies.get(function, []):
            for namespace, name in CALL.findall(text):
                local = Function(function.namespace, name, path)
                is_local = not namespace and local in self.bodies
                yield local if is_local else Function(namespace or function.namespace, name)

    def kernels_of(self, op: Op) -> list[str]:
        reached, waiting = set(), [Function("pd", op.function)]
        while waiting:
            if (function := waiting.pop()) not in reached:
                reached.add(function)
                waiting.extend(self.callees(function))
        return sorted(self.kernels[function] for function in reached & set(self.kernels))


def read_families() -> dict[str, list[Op]]:
    return {path.stem: read_family(path) for path in sorted((DIALECT / "pd_op").glob("*.yaml"))}


def render() -> str:
    template = Path(__file__).with_name("templates") / "ops.md.j2"
    page: str = jinja2.Template(
        template.read_text(encoding="utf-8"), trim_blocks=True, keep_trailing_newline=True
    ).render(families=read_families(), dtypes=DTYPES, kernels_of=CallGraph().kernels_of)
    return page


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
