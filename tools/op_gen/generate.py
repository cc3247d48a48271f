"""Generates C++ from op records: generate.py OUTPUT_FOLDER FAMILY.yaml...

Each `<dialect>/<family>.yaml` gives, in the output's `<dialect>/`:
  <family>.h       a function on Vars for each op
  <family>_ops.h   an op class for each
  <family>_ops.cc  their records and registration
"""

from __future__ import annotations

import sys
from pathlib import Path

import jinja2
from records import as_parameter, camel_case, read_family

NAMESPACES = {"pd_op": "pd", "prim": "prim"}
TEMPLATES = {"functions.h": "{}.h", "ops.h": "{}_ops.h", "ops.cc": "{}_ops.cc"}


def write_if_changed(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that editing one family rebuilds only that."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def main() -> None:
    output, *families = map(Path, sys.argv[1:])
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(as_parameter=as_parameter, camel_case=camel_case)
    registered: dict[str, list[str]] = {namespace: [] for namespace in NAMESPACES.values()}
    for path in families:
        dialect, family = path.parent.name, path.stem
        registered[NAMESPACES[dialect]].append(family)
        facts = {"dialect": dialect, "namespace": NAMESPACES[dialect], "family": family}
        ops = read_family(path)
        for template, name in TEMPLATES.items():
            text = environment.get_template(f"{template}.j2").render(ops=ops, **facts)
            write_if_changed(output / dialect / name.format(family), text)
    text = environment.get_template("families.h.j2").render(registered=registered)
    write_if_changed(output / "families.h", text)


if __name__ == "__main__":
    main()
