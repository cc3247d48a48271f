"""Checks a wheel. Run it with the Python of a fresh environment that has the wheel installed."""

import importlib.metadata
import subprocess
import sys
import zipfile
from pathlib import Path

import paddle

from paddle_ir import _core


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def main(wheel):
    assert wheel.stat().st_size < 25e6, wheel.stat().st_size
    needs = importlib.metadata.requires("paddle-ir")
    assert [need[:5] for need in needs if "extra ==" not in need] == ["numpy"]

    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
    assert all(top.startswith("paddle_ir") for top in tops), tops
    assert Path(paddle.__file__).parents[1] == Path(_core.__file__).with_name("dropin")

    generator = Path(_core.__file__).with_name("libpaddle_codegen.so")
    for library, entry in [(_core.__file__, "PyInit__core"), (generator, "PaddleIrGenerator")]:
        exported = output("nm", "--dynamic", "--defined-only", "--just-symbols", library)
        assert exported.split() == [entry], exported
    print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
