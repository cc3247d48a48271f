"""Files, small or merely long, that would take a careless compiler hours or gigabytes to load.

Each model is a function of a builder and an input `x` of shape [?, 4].
"""

import numpy as np
import pytest
from paddle import inference
from small_models import Builder, infer, peak_growth


def concat(model, values):
    return model.op("concat", model.combine(values), type=model.types[values[0]])


def doubling_constant(model, x):
    y = model.full(1, 4)
    for _ in range(29):
        y = concat(model, [y, y])
    return model.op("add", x, y)


def many_large_constants(model, x):
    for value in range(2000):
        x = model.op("maximum", model.op("relu", x), model.full(1 << 16, 4, value=value))
    return x


def costly_constant(model, x):
    image = model.full(1, 1, 512, 512)
    return model.op("add", x, model.op("conv2d", image, image, paddings=[255, 255]))


def many_pieces(model, x):
    for _ in range(20):
        one = {"#": "0.t_vec", "D": [model.types[x]]}
        pieces = model.op("split_with_num", x, type=one, num=1 << 16)
        x = model.op("0.slice", pieces, type=model.types[x], index=0)
    return x


def doubling_input(model, x):
    for _ in range(40):
        x = concat(model, [x, x])
    return x


def long_chain(model, x):
    for _ in range(20_000):
        x = model.op("tanh", x)
    return x


def ladder(model, x):
    """There are 2^100 paths through it."""
    for _ in range(100):
        x = model.op("subtract", x, model.op("flip", model.op("tanh", x), axis=[1]))
    return x


def chain_of_pads(model, x):
    for _ in range(1000):
        x = model.op("pad", x, paddings=[1, 0, 0, 0])
    return x


def wide_concat(model, x):
    return concat(model, [model.op("relu", x)] * 20_000)


def many_wide_concats(model, x):
    for _ in range(20):
        x = model.op("max", concat(model, [x] * 1000), axis=[0], keepdim=True)
    return x


def nested_loops(model, x, depth=47):
    """The carried shape changes, so each body is traced more than once."""
    never = model.full(1, dtype="bool", value=0)
    if depth == 0:
        return concat(model, [x, x])
    return model.loop(never, x, lambda carried: (never, nested_loops(model, carried, depth - 1)))


def load(build):
    model = Builder()
    config = model.config(out=build(model, model.input("x", [-1, 4])))
    with peak_growth(below=500):
        predictor = inference.create_predictor(config)
    return config, predictor


@pytest.mark.parametrize(
    "build", [doubling_constant, many_large_constants, costly_constant, many_pieces, doubling_input]
)
def test_a_model_too_large_to_run_loads_in_bounded_memory(build):
    load(build)


@pytest.mark.parametrize(
    "build", [long_chain, ladder, chain_of_pads, wide_concat, many_wide_concats, nested_loops]
)
def test_an_extreme_model_compiles_to_the_right_answer(build):
    config, predictor = load(build)
    config.switch_ir_optim(False)
    x = np.linspace(-1, 2, 8, dtype=np.float32).reshape(2, 4)
    wanted = infer(inference.create_predictor(config), x=x)
    np.testing.assert_allclose(infer(predictor, x=x), wanted, 1e-4, 1e-4)
    assert predictor.fallback_count() == 0
