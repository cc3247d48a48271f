"""The rest of `paddle`, the ways to switch to it, and the examples."""

import importlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import paddle
import pytest
from small_models import DIGITS, ROOT

import paddle_ir


def python(*arguments, path=(), **environment):
    if path:
        environment["PYTHONPATH"] = os.pathsep.join(map(str, path))
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def test_what_clients_probe():
    assert paddle.__version__ == "3.3.1"
    assert paddle.inference.get_version().startswith("version: 3.3.1")
    assert (paddle.get_device(), paddle.is_compiled_with_cuda()) == ("cpu", False)
    assert not hasattr(paddle, "fluid")
    for name in ("nn.functional", "vision.transforms", "device.cuda", "io", "utils"):
        importlib.import_module(f"paddle.{name}")
    with pytest.raises(ValueError, match="gpu:0"):
        paddle.device.set_device("gpu:0")
    with pytest.raises(RuntimeError, match="training"):
        paddle.io.DataLoader(paddle.io.Dataset())


def test_every_public_call_has_a_docstring():
    public = [getattr(paddle.inference, name) for name in paddle.inference.__all__]
    for owner in [paddle.Tensor, *public]:
        members = [m for name, m in vars(owner).items() if not name.startswith("_")]
        calls = [m for m in members if callable(m) or isinstance(m, property | staticmethod)]
        assert [call for call in [owner, *calls] if not call.__doc__] == []


def test_importing_starts_no_thread_and_loads_no_more_than_it_needs():
    code = """
import os, sys, numpy
modules, threads = set(sys.modules), os.listdir("/proc/self/task")
import paddle.inference
assert os.listdir("/proc/self/task") == threads
print(*(name for name in set(sys.modules) - modules if not name.startswith("paddle")))
assert "paddle_ir.tools" not in sys.modules
"""
    others = {name.split(".")[0] for name in python("-c", code).stdout.split()}
    assert others <= {"__future__", "copy", "importlib", "threading", "weakref", "_weakrefset"}


def test_tensor():
    array = np.arange(6).reshape(2, 3)
    tensor = pickle.loads(pickle.dumps(paddle.to_tensor(array)))
    tensor.numpy()[:] = np.array(tensor)[:] = 0
    assert np.array_equal(tensor, array)
    assert (tensor.shape, tensor.ndim, tensor.size, tensor.dtype) == ([2, 3], 2, 6, paddle.int64)
    assert (str(tensor.dtype), str(tensor.place)) == ("paddle.int64", "Place(cpu)")
    assert str(tensor).startswith("Tensor(shape=[2, 3], dtype=int64, place=Place(cpu)")
    assert paddle.to_tensor(0.5).dtype == paddle.float32
    assert paddle.to_tensor(array, dtype=paddle.float16).dtype == paddle.float16
    assert paddle.to_tensor(array, dtype=np.dtype("int8")).dtype == paddle.int8


def test_flags_of_paddle_and_malformed_ones_are_harmless():
    flags = {"FLAGS_print_ir": "perhaps", "FLAGS_use_mkldnn": "1", "FLAGS_max_cpu_isa": "z80"}
    result = python(ROOT / "examples/demo.py", **flags)
    assert "297 of 300" in result.stdout
    assert not result.stderr


def test_verbose_logging_needs_no_set_up():
    lines = python(ROOT / "examples/demo.py", DIGITS, GLOG_v="1").stderr.splitlines()
    assert "compiling for image[-1, 1, 8, 8]" in lines[0]


@pytest.mark.parametrize("beside_paddle", [True, False])
def test_running_a_script_switches_inference_to_ours(tmp_path, beside_paddle):
    site = tmp_path / "site"
    (site / "paddle").mkdir(parents=True)  # As uninstalling Paddle may leave it.
    (site / "paddle_ir").symlink_to(Path(paddle_ir.__file__).parent)
    if beside_paddle:
        (site / "paddle/__init__.py").write_text("from paddle import inference\n__version__ = '9'")
        (site / "paddle/inference.py").write_text("Config = None")
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, paddle\n"
        "from paddle.inference import Config\n"
        "same = paddle.inference.Config is Config\n"
        "print(paddle.__version__, same, Config.__module__, sys.argv[1])"
    )
    words = python("-m", "paddle_ir", script, "argument", path=[site]).stdout.split()
    assert words == ["9" if beside_paddle else "3.3.1", "True", "paddle_ir._config", "argument"]


def test_the_drop_in_folder_yields_to_a_paddle_further_down_the_path(tmp_path):
    ours, later = tmp_path / "ours", tmp_path / "later"
    (later / "paddle").mkdir(parents=True)
    ours.mkdir()
    (ours / "paddle_ir").symlink_to(Path(paddle_ir.__file__).parent)
    code = "from paddle import __version__; print(__version__)"
    path = [ours, ours / "paddle_ir/dropin", later]
    assert python("-c", code, path=path).stdout == "3.3.1\n"
    (later / "paddle/__init__.py").write_text("__version__ = '9'")
    assert python("-c", code, path=path).stdout == "9\n"
