"""An op given nonsense answers or says what is wrong. It never crashes or blames itself."""

import copy
import io
import json
import os
import random

import numpy as np
import pytest
import stored
from test_ops import CASES

from paddle_ir import inference

ROUNDS = int(os.environ.get("OP_FUZZ_ROUNDS", "4"))
NUMBERS = (0, 1, -1, 2, -2, 3, 17, -17, 2**62, -(2**63), 2**63 - 1)
DTYPES = {"bool": "bool", "i32": "int32", "i64": "int64", "f16": "float16", "f64": "float64"}


def spoil_attribute(attribute, rng):
    kind, value = attribute["#"], attribute.get("D")
    if kind.endswith("a_bool"):
        attribute["D"] = not value
    elif kind.endswith(("a_i32", "a_i64", "a_f32", "a_f64")):
        attribute["D"] = rng.choice(NUMBERS)
    elif kind.endswith("a_str"):
        attribute["D"] = value[1:]
    elif kind.endswith("a_array") and value and rng.random() < 0.7:
        spoil_attribute(rng.choice(value), rng)
    elif kind.endswith("a_array"):
        attribute["D"] = rng.choice([[], value[1:], value * 2])


def spoil_input(op, arrays, rng):
    """Gives an input another shape, and sometimes another dtype."""
    name = next(a["AT"]["D"] for a in op["A"] if a["N"] == "name")
    array, declared = arrays[f"0/in/{name}"], op["O"][0]["TT"]["D"]
    shape = [rng.choice([extent, extent, 0, 1, extent + 1]) for extent in array.shape]
    shape = rng.choice([shape, shape, shape[1:], [*shape, 2], []])
    declared[1] = [-1] * len(shape)
    if rng.random() < 0.3:
        tag = rng.choice(list(DTYPES))
        declared[0], array = {"#": f"0.t_{tag}"}, np.ones(1, DTYPES[tag])
    arrays[f"0/in/{name}"] = np.resize(array, shape)


def spoil(model, arrays, rng):
    ops = model["program"]["regions"][0]["blocks"][0]["ops"]
    inputs = [op for op in ops if op["#"] == "1.data"]
    attributes = [
        a["AT"] for op in ops if op["#"] not in ("p", "1.data", "1.fetch") for a in op["A"]
    ]
    if attributes and (not inputs or rng.random() < 0.6):
        spoil_attribute(rng.choice(attributes), rng)
    else:
        spoil_input(rng.choice(inputs), arrays, rng)


# A spoilt loop may rightly never end.
@pytest.mark.parametrize(
    "case", [c for c in CASES if c.endswith("/pir") and b"1.while" not in CASES[c][1]["pir.json"]]
)
def test_nonsense_is_survived(case, tmp_path):
    name, files = CASES[case]
    original = json.loads(files[name]), dict(np.load(io.BytesIO(files["arrays.npz"])))
    if "pir.pdiparams" in files:
        (tmp_path / "pir.pdiparams").write_bytes(files["pir.pdiparams"])
    rng = random.Random(case)
    for _ in range(ROUNDS):
        model, arrays = copy.deepcopy(original)
        arrays = {key: array for key, array in arrays.items() if key.startswith("0/")}
        spoil(model, arrays, rng)
        (tmp_path / name).write_text(json.dumps(model))
        for optimise in (False, True):
            try:
                stored.play(stored.create_predictor(inference, tmp_path / name, optimise), arrays)
            except (ValueError, RuntimeError, MemoryError) as error:
                assert "internal error" not in str(error)
