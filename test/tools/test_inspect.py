import json
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from paddle import inference
from saved_models import countdown, save
from small_models import DIGITS, Builder, tensor_type

from paddle_ir import tools


def test_digits(command):
    report = json.loads(command("inspect", DIGITS, "--json", "--shape", "5x1x8x8"))
    assert report["inputs"] == [{"name": "image", "dtype": "float32", "shape": [-1, 1, 8, 8]}]
    assert [x["shape"] for x in report["outputs"]] == [[-1, 10]]
    assert (report["ok"], report["unsupported"], report["uncounted"]) == (True, [], [])

    # Each output element of a layer takes one multiply for each weight of its channel.
    predictor = inference.create_predictor(inference.Config(DIGITS))
    operands, results = {}, {}
    predictor.register_input_hook(lambda op, name, x: operands.setdefault(op, {}).update({name: x}))
    predictor.register_output_hook(lambda op, name, x: results.setdefault(op, x))
    predictor.run([np.ones((5, 1, 8, 8), np.float32)])
    layers = [op for op in results if "conv2d" in op or "matmul" in op]
    assert layers
    assert report["multiplies"] == sum(
        results[op].size * [*operands[op].values()][1].size // results[op].shape[1] for op in layers
    )
    assert sum(op["count"] for op in report["ops"]) == len(results)
    stored = (DIGITS / "inference.pdiparams").stat().st_size
    assert 0.98 * stored < report["parameter_bytes"] == 4 * report["parameters"] < stored


def test_every_unsupported_op_is_listed_with_the_rest_of_the_model(command):
    model = Builder()
    x = model.op("warp", model.op("relu", model.op("warp", model.input("x", [-1, 3]))))
    save(model, "model", y=model.op("weft", x))
    assert "supported   NO" in command("inspect", "model", status=1)
    report = tools.inspect("model")
    assert [(x.kind, x.count) for x in report.unsupported] == [("warp", 2), ("weft", 1)]
    assert {op.name: op.count for op in report.ops} == {"warp": 2, "relu": 1, "weft": 1}
    assert [(x.name, x.shape) for x in report.inputs + report.outputs] == [
        ("x", [-1, 3]),
        ("y", [-1, 3]),
    ]


def test_unsupported_ops_of_a_legacy_program():
    def field(number, value):
        if isinstance(value, int):
            return struct.pack("BB", number << 3, value)
        size = len(value)
        length = bytes([size]) if size < 128 else bytes([size & 127 | 128, size >> 7])
        return bytes([number << 3 | 2]) + length + value

    def variable(name, extent, persistable=0):
        tensor = field(3, field(1, field(1, 5) + field(2, extent)))
        return field(3, field(1, name) + field(2, field(1, 7) + tensor) + field(3, persistable))

    def op(kind, source, target):
        slots = (field(1, b"X") + field(2, source), field(1, b"Out") + field(2, target))
        return field(4, field(1, slots[0]) + field(2, slots[1]) + field(3, kind))

    variables = variable(b"x", 3) + variable(b"y", 4) + variable(b"w", 9, persistable=1)
    ops = [(b"feed", b"feed", b"x"), (b"warp", b"x", b"y"), (b"weft", b"y", b"y")]
    block = variables + b"".join(op(*row) for row in [*ops, (b"fetch", b"y", b"fetch")])
    Path("old.pdmodel").write_bytes(field(1, field(1, 0) + field(2, 0) + block))
    report = tools.inspect("old.pdmodel")
    assert [x.kind for x in report.unsupported] == ["warp", "weft"]
    assert [(x.name, x.shape) for x in report.inputs + report.outputs] == [("x", [3]), ("y", [4])]
    assert report.parameters == 9


def test_an_op_with_a_setting_that_we_lack_is_unsupported():
    model = Builder()
    x = model.input("x", [3, 3])
    factors = [model.op("lu", x, pivot=pivot) for pivot in (False, True, False)]
    report = tools.inspect(save(model, "model", **dict(zip("abc", factors, strict=True))))
    (reason,) = report.unsupported
    assert reason.ops == ["pd_op.lu:1", "pd_op.lu:3"]
    assert "without pivoting" in reason.reason


def test_a_model_without_its_weights_is_described(command):
    shutil.copy(DIGITS / "inference.json", ".")
    text = command("inspect", ".", status=1)
    assert "inference.pdiparams" in text
    assert "?x1x8x8" in text
    assert tools.inspect(".").parameters == tools.inspect(DIGITS).parameters


@pytest.mark.parametrize("stage", inference.Config().pass_builder().all_passes())
def test_the_ir_after_any_pass(command, stage):
    text = command("inspect", DIGITS, "--stage", stage)
    assert "pd_op.fetch" in text
    assert ("pd_op.conv2d" in text) == (stage == "transfer_dtypes")


def test_the_ir_is_for_the_stated_shape():
    assert "S0" in tools.inspect(DIGITS, stage="decompose").ir
    assert "S0" not in tools.inspect(DIGITS, stage="decompose", shapes="2x1x8x8").ir
    assert "pd_op.while" in tools.inspect(countdown("loop"), stage="source").ir


def test_why_names_each_op_that_is_not_fused(command, monkeypatch):
    assert "Every op is fused" in command("inspect", DIGITS, "--why")
    model = Builder()
    x = model.op("tanh", model.op("sin", model.op("relu", model.input("x", [-1]))))
    save(model, "model", y=x, z=model.op("nonzero", x, type=tensor_type([-1, 1], "int64")))
    monkeypatch.setenv("FLAGS_deny_cinn_ops", "tanh")
    reasons = {x.ops[0]: x.reason for x in tools.inspect("model", why=True).unfused}
    assert list(reasons) == ["pd_op.sin:2", "pd_op.tanh:3", "pd_op.nonzero:4"]
    assert "no generated code" in reasons["pd_op.sin:2"]
    assert "FLAGS_deny_cinn_ops" in reasons["pd_op.tanh:3"]
    assert "irregular" in reasons["pd_op.nonzero:4"]
