import gc
import weakref

import numpy as np
import paddle
import pytest
from numpy.testing import assert_allclose
from paddle import inference
from small_models import (
    DIGITS,
    Builder,
    check_digits,
    counter,
    difference,
    digits,
    floats,
    infer,
    tensor_type,
)


def recorder():
    seen = []
    return seen, lambda op, name, tensor: seen.append((op.partition(":")[0], name, tensor))


def values(seen):
    return [(op, tensor.numpy().tolist()) for op, _, tensor in seen]


def test_hooks_see_operands_and_results_in_order_until_removed():
    predictor, (seen, hook) = difference(), recorder()
    infer(predictor, y=floats(0), x=floats(0))
    handles = predictor.register_input_hook(hook), predictor.register_output_hook(hook)
    infer(predictor, y=floats(1), x=floats(3))
    for handle in handles * 2:
        handle.remove()
    infer(predictor, y=floats(8), x=floats(9))
    subtract, relu = "pd_op.subtract", "pd_op.relu"
    assert values(seen) == [
        *[(subtract, [1]), (subtract, [3]), (subtract, [-2])],
        *[(relu, [-2]), (relu, [0])],
    ]
    _, name, tensor = seen[0]
    assert (name, tensor.name, tensor.dtype, tensor.shape) == ("y", "y", paddle.float32, [1])


def test_hooks_fire_in_each_iteration():
    predictor, (seen, hook) = counter(), recorder()
    predictor.register_output_hook(hook)
    infer(predictor, start=np.array([0]), step=np.array([2]), stop=np.array([5]))
    assert [value for op, value in values(seen) if op == "pd_op.add"] == [[2], [4], [6]]


@pytest.mark.parametrize("ir_optim", [True, False])
def test_a_tap_sees_what_a_full_hook_sees(ir_optim):
    config = inference.Config(DIGITS)
    config.switch_ir_optim(ir_optim)
    predictor, (everything, hook), (tapped, tap) = digits(config), recorder(), recorder()
    handle = predictor.register_output_hook(hook)
    check_digits(predictor)
    handle.remove()
    wanted = {name: tensor for op, name, tensor in everything if op == "pd_op.relu"}
    assert len(wanted) == 3
    assert wanted.keys() <= set(predictor.get_tensor_names())

    predictor.register_output_hook(tap, tensors=["image", *wanted])
    check_digits(predictor)
    assert [name for _, name, _ in tapped] == ["image", *wanted]
    for _, name, tensor in tapped[1:]:
        assert_allclose(tensor, wanted[name], atol=1e-4)
    assert predictor.fallback_count() == 0


def test_each_tap_gets_its_own_tensors_once_beside_a_full_hook():
    predictor, (first, one), (second, other) = difference(), recorder(), recorder()
    predictor.register_output_hook(one, tensors=["x"])
    predictor.register_output_hook(other, tensors=["out"])
    predictor.register_output_hook(lambda *_: None)
    infer(predictor, y=floats(5), x=floats(3))
    assert [(name, t.numpy()) for _, name, t in first + second] == [("x", 3), ("out", 2)]


def test_bad_hooks_are_refused_when_registered():
    predictor = digits()
    with pytest.raises(ValueError, match="nonesuch"):
        predictor.register_output_hook(print, tensors=["nonesuch"])
    with pytest.raises(TypeError, match="callable"):
        predictor.register_input_hook(None)
    check_digits(predictor)


@pytest.mark.parametrize("tensors", [None, ["image"]])
def test_a_hooks_exception_comes_out_as_itself(tensors):
    predictor, error = digits(), ValueError("from the hook")

    def hook(*_):
        handle.remove()
        raise error

    handle = predictor.register_output_hook(hook, tensors=tensors)
    with pytest.raises(ValueError, match="from the hook") as raised:
        check_digits(predictor)
    assert raised.value is error
    check_digits(predictor)


def test_writing_to_a_hooks_tensor_changes_neither_the_run_nor_the_weights():
    predictor = digits()
    predictor.register_input_hook(lambda op, name, tensor: tensor.set_value(0))
    check_digits(predictor)
    check_digits(predictor)


def test_running_from_a_hook_is_an_error_but_a_clone_works():
    predictor = digits()
    clone = predictor.clone()
    handle = predictor.register_output_hook(lambda *_: predictor.run())
    with pytest.raises(RuntimeError, match="its own run"):
        check_digits(predictor)
    handle.remove()
    predictor.register_output_hook(lambda *_: check_digits(clone), tensors="image")
    check_digits(predictor)


def test_a_hook_that_holds_its_predictor_is_collected():
    predictor = digits()
    predictor.register_output_hook(lambda *_, owner=predictor: None)
    check_digits(predictor)
    alive = weakref.ref(predictor)
    del predictor
    gc.collect()
    assert alive() is None


def test_a_tap_in_a_loop_gives_each_iterations_image_channels_first():
    model = Builder()
    image, limit = model.input("image", [1, 3, -1, -1]), model.input("limit", [1, 3, 1, 1])
    flag = tensor_type([], "bool")

    def below_limit(x):
        below = model.op("less_than", x, limit, type=tensor_type([1, 3, -1, -1], "bool"))
        return model.op("all", below, type=flag)

    def body(x):
        x = model.op("pool2d", x, kernel_size=[2, 2], pooling_type="max")
        x = model.op("add", x, x)
        return below_limit(x), x

    predictor = model.predictor(out=model.loop(below_limit(image), image, body))
    (name,) = (name for name in predictor.get_tensor_names() if "pool2d" in name)
    seen, tap = recorder()
    predictor.register_output_hook(tap, tensors=[name])
    x = np.random.default_rng(0).uniform(1, 2, (1, 3, 6, 7)).astype(np.float32)
    infer(predictor, image=x, limit=np.full((1, 3, 1, 1), 9, np.float32))

    assert len(seen) == 3
    for _, _, tensor in seen:
        x = np.lib.stride_tricks.sliding_window_view(x, (2, 2), (2, 3)).max((4, 5))
        np.testing.assert_array_equal(tensor, x)
        x = x + x
    assert predictor.fallback_count() == 0
