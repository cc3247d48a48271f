import gc
import multiprocessing
import pickle
import shutil

import numpy as np
import paddle
import pytest
from numpy.testing import assert_array_equal
from paddle import inference
from small_models import (
    DIGITS,
    TAGS,
    Builder,
    answer,
    check_digits,
    difference,
    digits,
    feed,
    floats,
    identity,
    infer,
    megabytes,
    peak_growth,
)


def test_names_keep_their_exported_order():
    predictor = difference()
    predictor.get_input_names().clear()
    assert (predictor.get_input_names(), predictor.get_output_names()) == (["y", "x"], ["out"])


@pytest.mark.parametrize("dtype", TAGS)
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3), (300, 1000)])
def test_every_dtype_goes_in_and_out(dtype, shape):
    predictor = identity([-1] * len(shape), dtype)
    array = np.asarray(np.random.default_rng(0).integers(0, 100, shape)).astype(dtype)
    assert_array_equal(infer(predictor, x=array), array, strict=True)
    handle = predictor.get_output_handle("out")
    assert (handle.type().name.lower(), handle.shape()) == (dtype, list(shape))
    assert inference.get_num_bytes_of_data_type(handle.type()) == array.itemsize


def test_random_views_act_as_their_copies():
    random, predictor = np.random.default_rng(0), identity([-1] * 4)
    for _ in range(100):
        array = random.random(random.integers(1, 40, 4), np.float32)
        steps = tuple(slice(None, None, random.choice([1, 1, 1, -1, 2, -3])) for _ in range(4))
        view = array[steps].transpose(random.permutation(4))
        assert_array_equal(infer(predictor, x=view), view)


@pytest.mark.parametrize("shape", [(2, 5, 7, 3), (200, 5, 7, 3), (2, 300, 301, 3), (1, 99, 99, 4)])
def test_channels_last_images_seen_as_channels_first(shape):
    view = np.random.default_rng(0).random(shape, np.float32).transpose(0, 3, 1, 2)
    assert_array_equal(infer(identity([-1] * 4), x=view), view)


def test_odd_layouts_act_as_their_copies():
    values = floats(1, 2, 3)
    record = np.zeros(3, [("tag", "u1"), ("value", "f4")])
    record["value"] = values
    unaligned = np.frombuffer(b"\0" + values.tobytes(), np.float32, offset=1)
    for array in (values.astype(">f4"), record["value"], unaligned, np.broadcast_to(values[1], 3)):
        assert_array_equal(infer(identity([-1]), x=array), array)


@pytest.mark.parametrize("size", [4, 20_000, 400_000])
def test_arrays_are_never_shared(size):
    predictor, array = identity([-1]), np.ones(size, np.float32)
    first = infer(predictor, x=array)
    array[:] = 2
    answer(predictor)[:] = 3
    assert (answer(predictor) == 1).all()
    feed(predictor, x=array)  # The output is the input's buffer, which must not be recycled.
    assert (answer(predictor) == 1).all()
    predictor.run()
    del predictor
    assert (first == 1).all()


def test_handles_before_a_run_and_after_the_predictor():
    predictor = difference()
    x, out = predictor.get_input_handle("x"), predictor.get_output_handle("out")
    assert (x.shape(), out.shape(), x.declared_shape(), x.lod()) == ([0], [0], [-1], [])
    with pytest.raises(RuntimeError, match="'out'"):
        out.copy_to_cpu()
    with pytest.raises(RuntimeError, match="output"):
        out.reshape([1])
    with pytest.raises(RuntimeError, match="'z'"):
        predictor.get_input_handle("z")
    x.reshape((7, 7))
    x.set_lod([[0, 1]])
    assert (x.shape(), x.lod()) == ([7, 7], [[0, 1]])
    infer(predictor, x=floats(1), y=floats(3, 4))
    assert predictor.try_shrink_memory() >= 0
    del predictor
    gc.collect()
    assert_array_equal(x.copy_to_cpu(), [1])
    assert_array_equal(out.copy_to_cpu(), [2, 3])


@pytest.mark.parametrize(
    ("arrays", "error", "words"),
    [
        ({}, ValueError, "'x' has not been set"),
        ({"x": np.zeros(2)}, ValueError, "'x' is float64.*float32"),
        ({"x": np.zeros(2, np.uint32)}, ValueError, "'x' is uint32.*float32"),
        ({"x": floats([1, 2])}, ValueError, "'x' has shape .1, 2.*rank 1"),
        ({"x": floats(1, 2, 3)}, ValueError, "subtract"),
        ({"x": [1.0, 2.0]}, TypeError, "list"),
        ({"x": ["text"]}, RuntimeError, "string"),
        ({"x": np.array(["text"])}, RuntimeError, "string"),
        ({"x": np.broadcast_to(np.float32(1), 2**45)}, MemoryError, "memory"),
    ],
)
def test_bad_input_is_named_and_leaves_the_predictor_usable(arrays, error, words):
    predictor = difference()
    with pytest.raises(error, match=words):
        infer(predictor, y=floats(5, 6), **arrays)
    assert_array_equal(infer(predictor, x=floats(1, 2)), [4, 4])
    assert predictor.fallback_count() == 0


def test_declared_extents_are_not_binding():
    config = inference.Config(DIGITS)
    predictor = digits(config)
    config.switch_ir_optim(False)
    reference = digits(config)
    for shape in [(1, 1, 12, 8), (2, 1, 5, 31), (1, 1, 8, 8)]:
        image = np.random.default_rng(0).random(shape, np.float32)
        got, wanted = infer(predictor, image=image), infer(reference, image=image)
        np.testing.assert_allclose(got, wanted, atol=1e-5)
    with pytest.raises(ValueError, match=r"(?s)conv2d.*'image' has shape \[1, 4, 8, 8\]"):
        infer(predictor, image=np.zeros((1, 4, 8, 8), np.float32))
    check_digits(predictor)
    assert predictor.fallback_count() == 0


def test_declared_extents_need_not_fit_the_model():
    predictor = difference([2], [3])
    assert_array_equal(infer(predictor, y=floats(5, 6), x=floats(1, 2)), [4, 4])
    assert predictor.fallback_count() == 0


def test_an_empty_input_of_other_extents_falls_back():
    predictor = difference([2], [2])
    assert infer(predictor, y=floats(), x=floats()).shape == (0,)
    assert predictor.fallback_count() == 1


def test_run_on_a_list():
    predictor = difference()
    x, y = paddle.to_tensor([1.0]), paddle.to_tensor(floats(5))
    (by_position,) = predictor.run([y, floats(2)])
    x.name, y.name = "x", "y"
    (by_name,) = predictor.run([x, y])
    assert (by_position.numpy(), by_name.numpy(), by_name.name) == (3, 4, "out")
    by_name[0] = 9
    assert answer(predictor) == 4
    with pytest.raises(ValueError, match="1 tensors"):
        predictor.run([x])


def test_shared_data_is_read_by_each_run():
    predictor, tensor = identity([-1]), paddle.to_tensor([1.0, 2.0])
    predictor.get_input_handle("x").share_external_data(tensor)
    tensor[0] = 7
    predictor.run()
    tensor[1] = 8
    assert_array_equal(answer(predictor), [7, 2])
    feed(predictor, x=floats(0, 0))
    assert_array_equal(tensor, [7, 8])


def test_clones_start_empty_and_outlive_the_parent_and_its_files(tmp_path):
    folder = shutil.copytree(DIGITS, tmp_path / "model")
    parent = digits(inference.Config(folder))
    check_digits(parent)
    shutil.rmtree(folder)
    clone = parent.clone()
    del parent
    with pytest.raises(ValueError, match="not been set"):
        clone.run()
    assert infer(clone, image=np.zeros((1, 1, 9, 9), np.float32)).shape == (1, 10)
    check_digits(clone)


def test_a_pickled_predictor_carries_its_model(tmp_path):
    folder = shutil.copytree(DIGITS, tmp_path / "model")
    pickled = pickle.dumps(digits(inference.Config(folder)))
    shutil.rmtree(folder)
    check_digits(pickle.loads(pickled))


def test_a_spawned_process_can_be_sent_a_predictor_or_a_config():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(check_digits, [digits()])
        check_digits(pool.apply(digits, [inference.Config(DIGITS)]))


def test_pool():
    pool = inference.PredictorPool(inference.Config(DIGITS), 2)
    assert pool.retrieve(0) is pool.retrieve(0) is not pool.retrieve(1)
    check_digits(pool.retrieve(1))
    for index in (-1, 2):
        with pytest.raises(ValueError, match="outside"):
            pool.retrieve(index)
    with pytest.raises(ValueError, match="at least one"):
        inference.PredictorPool(inference.Config(DIGITS), 0)


def test_shrinking_returns_a_large_runs_memory():
    predictor, large = difference(), np.ones(20 << 20, np.float32)
    infer(predictor, x=large, y=large)
    infer(predictor, x=floats(1), y=floats(3))
    assert predictor.try_shrink_memory() > 3 * large.nbytes
    predictor.run()
    assert answer(predictor) == 2


def test_memory_is_flat_over_thousands_of_shapes():
    predictor, random = digits(), np.random.default_rng(0)

    def after(shapes):
        for batch, height, width in shapes:
            infer(predictor, image=np.ones((batch, 1, height, width), np.float32))
        return megabytes("VmRSS")

    after([(4, 64, 64)])
    sizes = [after(random.integers([1, 8, 8], [5, 65, 65], (1000, 3))) for _ in range(6)]
    # A leak grows in every round. The system may turn small pages into a huge one in any one.
    assert np.median(np.diff(sizes)) < 0.25
    assert predictor.fallback_count() == 0


def test_a_large_filter_needs_no_copy_of_a_large_image():
    """In Winograd's domain, this image would take 400 MB."""
    model = Builder()
    filters = np.random.default_rng(0).random((64, 256, 9, 9), np.float32)
    image = model.op(
        "relu", model.op("tile", model.input("x", [1, 1, -1, -1]), repeat_times=[256, 1, 1])
    )
    predictor = model.predictor(
        out=model.op("conv2d", image, model.weight(filters), paddings=[4, 4])
    )
    with peak_growth(below=250):
        out = infer(predictor, x=np.ones((1, 1, 320, 320), np.float32))
    np.testing.assert_allclose(out[0, :, 100, 100], filters.sum((1, 2, 3)), 1e-4)
