"""What stored outputs cannot show: errors, wild inputs, and that chance varies."""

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
        ("conv/plain", "x0", np.zeros((1, 3, 5, 5), "float32"), "3 channels.*expects 4"),
        ("conv/valid", "x0", np.zeros((1, 4, 2, 5), "float32"), "does not fit"),
        ("normalization/batch", "x0", np.zeros((1, 5, 2, 4), "float32"), "needs 5 values"),
        ("interpolation/size_from_input", "x1", np.array([0, 3], "int32"), "must be positive"),
        ("detection/roi_align", "x2", np.array([2, 9], "int32"), "cannot have 9"),
        ("detection/distribute", "x1", np.array([4, 4], "int32"), "add up to 8, not 9"),
        ("sequence/viterbi", "x2", np.array([7, 1, 1, 1]), "from 0 to 6, not 7"),
    ],
)
def test_bad_input_is_refused(case, name, value, message, optimise, tmp_path):
    predictor, arrays = load(f"{case}/pir", tmp_path, optimise)
    with pytest.raises(ValueError, match=message):
        stored.play(predictor, arrays | {f"0/in/{name}": value})
    stored.check(stored.play(predictor, arrays), arrays)


@both_plans
@pytest.mark.parametrize("value", [np.nan, np.inf, -3e38, 1e12])
@pytest.mark.parametrize(
    ("case", "name"),
    [
        ("sampling/bilinear", "x1"),
        ("sampling/deformable", "x1"),
        ("detection/roi_align", "x1"),
        ("detection/roi_pool", "x1"),
        ("detection/psroi_pool", "x1"),
    ],
)
def test_wild_coordinates_stay_in_their_image(case, name, value, optimise, tmp_path):
    """Only the first image's coordinates are spoilt, so the last result must not change."""
    predictor, arrays = load(f"{case}/pir", tmp_path, optimise)
    wild = arrays[f"1/in/{name}"].copy()
    wild[0].flat[1::3] = value
    outputs = stored.play(predictor, arrays | {f"1/in/{name}": wild})
    np.testing.assert_allclose(outputs["1/out/0"][-1], arrays["1/out/0"][-1], 1e-5, 1e-5)


@both_plans
def test_unseeded_draws_are_fresh(optimise, tmp_path):
    predictor, arrays = load("random/fresh/pir", tmp_path, optimise)
    first, second = (
        stored.play(predictor, arrays | {"0/in/x0": np.ones(1, "float32")}) for _ in range(2)
    )
    assert not np.array_equal(first["0/out/0"], second["0/out/0"])
    assert not np.array_equal(first["0/out/0"], first["0/out/1"])
