"""Small models for the tests, written as PIR JSON."""

import contextlib
import json
import re
import struct
from pathlib import Path

import numpy as np
from paddle import inference

ROOT = Path(__file__).resolve().parents[2]
DIGITS = ROOT / "examples" / "digits"

TAGS = {
    "bool": "bool",
    "uint8": "ui8",
    "int8": "i8",
    "int16": "i16",
    "int32": "i32",
    "int64": "i64",
    "float16": "f16",
    "float32": "f32",
    "float64": "f64",
    "complex64": "c64",
    "complex128": "c128",
}


def tensor_type(dims, dtype="float32"):
    return {"#": "0.t_dtensor", "D": [{"#": f"0.t_{TAGS[dtype]}"}, dims, "NCHW", [], 0]}


def attribute(name, tag, value):
    return {"N": name, "AT": {"#": tag, "D": value}}


def typed(name, value):
    """An attribute whose tag follows from its value."""
    tags = {bool: "0.a_bool", int: "0.a_i64", float: "0.a_f64", list: "1.a_intarray"}
    return attribute(
        name, tags.get(type(value), "1.a_dtype" if name == "dtype" else "0.a_str"), value
    )


def region(ops, args=()):
    return {"#": "region_0", "blocks": [{"#": "block_0", "args": list(args), "ops": ops}]}


class Builder:
    """Values are numbers. Each result has the type of the last operand, unless one is given."""

    def __init__(self):
        self.ops, self.types, self.weights = [], {}, b""

    def op(self, name, /, *operands, type=None, regions=(), **attributes):
        value = len(self.types) + 1
        self.types[value] = type or self.types[operands[-1]]
        uses, results = [{"%": v} for v in operands], [{"%": value, "TT": self.types[value]}]
        op = {"#": name if "." in name else f"1.{name}", "I": uses, "O": results}
        self.ops.append(
            op | {"A": [typed(*item) for item in attributes.items()], "regions": regions}
        )
        return value

    def input(self, name, dims, dtype="float32"):
        return self.op("data", type=tensor_type(dims, dtype), name=name, shape=dims, dtype=dtype)

    def weight(self, array):
        """Of float32, with extents below 2^14. The weights file is in the order of their names."""
        value = len(self.types) + 1
        self.types[value] = tensor_type(list(array.shape))
        result = {"%": value, "TT": self.types[value]}
        self.ops.append({"#": "p", "A": [0, 1, 1, f"w{value:06}"], "O": result})
        dims = b"".join(bytes([0x10, n & 0x7F | 0x80, n >> 7]) for n in array.shape)
        self.weights += struct.pack("<16xi2B", 2 + len(dims), 0x08, 5) + dims + array.tobytes()
        return value

    def full(self, *shape, dtype="float32", value=1):
        declared = tensor_type(list(shape), dtype)
        return self.op("full", type=declared, shape=list(shape), value=value, dtype=dtype)

    def combine(self, values):
        return self.op(
            "0.combine", *values, type={"#": "0.t_vec", "D": [self.types[v] for v in values]}
        )

    def loop(self, condition, value, body):
        """`body` gives the next condition and the next value."""
        argument = -len(self.types)
        self.types[argument] = self.types[value]
        outer, self.ops = self.ops, []
        yielded = [{"%": v} for v in body(argument)]
        inner, self.ops = [*self.ops, {"#": "2.yield", "I": yielded, "O": [], "A": []}], outer
        arguments = [{"#": argument, "TT": self.types[value]}]
        return self.op("while", condition, value, regions=[region(inner, arguments)])

    def config(self, **outputs):
        for column, (name, value) in enumerate(outputs.items()):
            self.op("fetch", value, name=name, col=column)
        header = {"magic": "pir", "version": 3, "trainable": False}
        text = json.dumps({"base_code": header, "program": {"regions": [region(self.ops)]}})
        config = inference.Config()
        config.set_model_buffer(text.encode(), len(text), self.weights, len(self.weights))
        return config

    def predictor(self, **outputs):
        return inference.create_predictor(self.config(**outputs))


def identity(dims, dtype="float32"):
    """out = x"""
    model = Builder()
    return model.predictor(out=model.input("x", dims, dtype))


def difference(y_dims=(-1,), x_dims=(-1,)):
    """out = relu(y - x), with the inputs in that order."""
    model = Builder()
    y, x = model.input("y", list(y_dims)), model.input("x", list(x_dims))
    return model.predictor(out=model.op("relu", model.op("subtract", y, x)))


def counter():
    """Adds `step` to `start` until it reaches `stop`."""
    model = Builder()
    start, step, stop = (model.input(name, [1], "int64") for name in ("start", "step", "stop"))

    def below_stop(value):
        return model.op("less_than", value, stop, type=tensor_type([1], "bool"))

    def body(value):
        value = model.op("add", value, step)
        return below_stop(value), value

    return model.predictor(out=model.loop(below_stop(start), start, body))


def floats(*values):
    return np.array(values, np.float32)


def feed(predictor, **arrays):
    for name, array in arrays.items():
        predictor.get_input_handle(name).copy_from_cpu(array)


def answer(predictor):
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()


def infer(predictor, **arrays):
    feed(predictor, **arrays)
    predictor.run()
    return answer(predictor)


def digits(config=None):
    return inference.create_predictor(config or inference.Config(DIGITS))


def check_digits(predictor):
    """Compares with what real Paddle answered when the model was trained."""
    with np.load(DIGITS / "held_out.npz") as held_out:
        got = infer(predictor, image=held_out["images"][:20])
        np.testing.assert_allclose(got, held_out["answers"][:20], atol=1e-5)


def megabytes(key):
    """A figure of this process's memory, such as VmRSS."""
    return int(re.search(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


@contextlib.contextmanager
def peak_growth(below):
    """Asserts that resident memory never grows by that many megabytes."""
    Path("/proc/self/clear_refs").write_text("5")  # Restarts the high-water mark.
    before = megabytes("VmRSS")
    yield
    assert megabytes("VmHWM") - before < below
