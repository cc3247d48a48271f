"""What stored outputs cannot show of the maths ops: their errors, and that chance varies."""

import numpy as np
import pytest
import stored
from test_ops import load

both_plans = pytest.mark.parametrize("optimise", [False, True], ids=["reference", "optimised"])


@both_plans
@pytest.mark.parametrize(
    ("case", "name", "value", "message"),
    [
        ("math/floor_divide_int", "x1", np.zeros(6, "int64"), "division by zero"),
        ("creation/one_hot", "x0", np.array([[0, 10], [1, 2]]), "10"),
        ("creation/arange_tensors", "x2", np.zeros(1, "float32"), "step"),
        ("loss/nll", "x1", np.array([0, 1, 4]), "4"),
        ("product/mv", "x0", np.zeros((2, 5), "float32"), r"\[2, 5\]"),
        ("reduction/positions", "x0", np.zeros((2, 3, 0), "float32"), "is empty"),
        ("linalg/cholesky", "x0", np.full((2, 3, 3), np.nan), "not positive definite"),
        ("debugging/assert", "x0", np.zeros((2, 2), "float32"), "assertion"),
        ("debugging/assert", "x0", np.ones((9, 2), "float32"), "assertion"),
    ],
)
def test_bad_input_is_refused(case, name, value, message, optimise, tmp_path):
    predictor, arrays = load(f"{case}/pir", tmp_path, optimise)
    with pytest.raises(ValueError, match=message):
        stored.play(predictor, arrays | {f"0/in/{name}": value})
    stored.check(stored.play(predictor, arrays), arrays)


@both_plans
def test_unseeded_draws_are_fresh(optimise, tmp_path):
    predictor, arrays = load("random/fresh/pir", tmp_path, optimise)
    first, second = (
        stored.play(predictor, arrays | {"0/in/x0": np.ones(1, "float32")}) for _ in range(2)
    )
    assert not np.array_equal(first["0/out/0"], second["0/out/0"])
    assert not np.array_equal(first["0/out/0"], first["0/out/1"])
