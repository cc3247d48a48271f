"""Small models in folders, as the tools take them."""

import os
import subprocess
import sys
from pathlib import Path

from small_models import Builder, tensor_type

import paddle_ir as package

BUILD = Path(package.__file__).parents[2]

# What would do harm if it were not treated as text.
HOSTILE = "../</script><img src=x onerror=alert(1)>\x1b[2J{script}$(x)/é"


def save(model, folder, **outputs):
    Path(folder).mkdir()
    Path(folder, "inference.json").write_bytes(model.config(**outputs)._settings.prog_buffer)
    return folder


def leaky(model, x, slope=0.5):
    return model.op("leaky_relu", x, negative_slope=slope)


def ladder(folder, rungs, fault=None):
    """Each rung is `x = tanh(x) - leaky_relu(-x)`. The rung `fault` has another slope."""
    model = Builder()
    zero = model.op("subtract", x := model.input("x", [-1, 8]), x)
    for rung in range(rungs):
        side = leaky(model, model.op("subtract", zero, x), 0.6 if rung == fault else 0.5)
        x = model.op("subtract", model.op("tanh", x), side)
    return save(model, folder, out=x)


def countdown(folder, slope=0.5):
    """Takes `step` from `start`, through a leaky_relu, until that is at most `stop`."""
    model = Builder()
    start, step, stop = (model.input(name, [1]) for name in ("start", "step", "stop"))

    def goes_on(value):
        return model.op("greater_than", value, stop, type=tensor_type([1], "bool"))

    def body(value):
        value = model.op("assign", leaky(model, model.op("subtract", value, step), slope))
        return goes_on(value), value

    return save(model, folder, out=model.op("exp", model.loop(goes_on(start), start, body)))


def hostile(folder="hostile"):
    model = Builder()
    return save(model, folder, **{HOSTILE: model.op("relu", model.input(HOSTILE + "in", [4]))})


def paddle_ir(*arguments, **environment):
    """Runs the command line in a new process."""
    command = [sys.executable, "-m", "paddle_ir", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
