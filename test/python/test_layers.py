"""Each folder of paddle/ includes only those above it."""

import re

from small_models import ROOT

LAYERS = re.search(r"PADDLE_LAYERS ([^)]*)", (ROOT / "CMakeLists.txt").read_text())[1].split()
INCLUDE = re.compile(r'#\s*include ["<]paddle/(\w+)/')


def uses(layer):
    """The first file that includes each folder."""
    found = {}
    for file in (ROOT / "paddle" / layer).rglob("*"):
        if file.suffix in (".h", ".cc", ".cu", ".cuh"):
            for folder in INCLUDE.findall(file.read_text("utf-8")):
                found.setdefault(folder, file)
    return found


def test_every_folder_has_a_place():
    assert sorted(LAYERS) == sorted(path.name for path in (ROOT / "paddle").iterdir())


def test_includes_go_only_upwards():
    for position, layer in enumerate(LAYERS):
        allowed = LAYERS[: position + 1]
        assert not {folder: file for folder, file in uses(layer).items() if folder not in allowed}


def test_what_runs_tensors_knows_no_ir():
    for layer in ("shape", "runtime", "kernels"):
        assert "ir" not in uses(layer)
