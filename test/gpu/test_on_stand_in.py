"""Runs the GPU's Python checks in processes of their own, where the stand-in is the driver."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from paddle_ir import _core

HERE = Path(__file__).parent
STAND_IN = Path(_core.__file__).parents[2] / "test" / "gpu" / "stand_in"

pytestmark = pytest.mark.skipif(not (STAND_IN / "libcuda.so.1").exists(), reason="needs CUDA")

PRELUDE = f"""
import paddle
from paddle import inference
config = inference.Config({str(HERE.parents[1] / "examples" / "digits")!r})
"""
USE = "config.enable_use_gpu(100, 0); inference.create_predictor(config)"
RUN = f"import numpy; {USE}.run([numpy.zeros((1, 1, 8, 8), 'float32')])"


def python(*arguments, first=None, **variables):
    path = f"{first}:{STAND_IN}" if first else str(STAND_IN)
    environment = os.environ | {"LD_LIBRARY_PATH": path} | variables
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_checks_pass():
    done = python("-m", "pytest", "--quiet", *sorted(HERE.glob("gpu_*.py")))
    assert done.returncode == 0, done.stdout + done.stderr
    assert "passed, 1 skipped" in done.stdout  # The one with PyTorch.


def test_the_cpu_never_loads_the_driver():
    code = "inference.create_predictor(config); print(open('/proc/self/maps').read())"
    maps = python("-c", PRELUDE + code).stdout
    assert "_core" in maps
    assert "libcuda" not in maps


def test_a_driver_that_sees_no_gpu_gives_a_notice():
    code = f"{USE}; print(config.use_gpu(), paddle.is_compiled_with_cuda(), paddle.get_device())"
    done = python("-c", PRELUDE + code, CUDA_VISIBLE_DEVICES="")
    assert done.stdout.split() == ["False", "False", "cpu"]
    assert "using the CPU" in done.stderr


@pytest.mark.parametrize(
    ("code", "variables", "message"),
    [
        (USE, {"STAND_IN_DRIVER": "11040"}, "driver is for CUDA 11.4"),
        (USE, {"STAND_IN_CAPABILITY": "61"}, "has compute capability 6.1"),
        (USE, {"STAND_IN_MEMORY_MB": "0"}, "GPU 0 is out of memory"),
        (USE, {"STAND_IN_FAIL": "cuInit"}, "driver failed in cuInit"),
        (RUN, {"STAND_IN_FAIL": "cudnnCreate", "FLAGS_gpu_small_product": "0"}, "in cudnnCreate"),
        (USE.replace("0)", "3)"), {}, "there is no GPU 3"),
        (USE.replace("0)", "0, config.Bfloat16)"), {"STAND_IN_CAPABILITY": "75"}, "no bfloat16"),
    ],
)
def test_an_unfit_gpu_is_an_error(code, variables, message):
    printed = python("-c", PRELUDE + code, **variables).stderr
    assert message in printed.partition("\nRuntimeError: ")[2]


def test_an_unfit_library_is_named_and_clients_choose_the_cpu(tmp_path):
    name = next(STAND_IN.glob("libcudnn*")).name
    (tmp_path / name).symlink_to(next(Path(p) for p in _mapped() if "libm.so" in p))
    done = python("-c", f"{PRELUDE}print(paddle.device.cuda.device_count()); {USE}", first=tmp_path)
    assert done.stdout.split() == ["0"]
    assert f"RuntimeError: the GPU needs a newer {name}" in done.stderr


def _mapped():
    return (line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines())
