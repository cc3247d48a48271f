"""The predictor on a GPU: the stand-in, or a real one for the checks that do not count calls."""

import ctypes
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import paddle
import pytest
from paddle import inference
from small_models import DIGITS, Builder, answer, check_digits, floats, infer, tensor_type

DRIVER = ctypes.CDLL("libcuda.so.1")
on_stand_in = pytest.mark.skipif(not hasattr(DRIVER, "StandInCalls"), reason="a real GPU")

with np.load(DIGITS / "held_out.npz") as held_out:
    IMAGES, ANSWERS = held_out["images"], held_out["answers"]


def on_gpu(config=None, precision=inference.PrecisionType.Float32):
    config = config or inference.Config(DIGITS)
    config.enable_use_gpu(100, 0, precision)
    assert config.use_gpu()
    return inference.create_predictor(config)


def calls(action, *names):
    """How often the action calls each of the functions."""
    before = [DRIVER.StandInCalls(name.encode()) for name in names]
    action()
    return [DRIVER.StandInCalls(name.encode()) - n for name, n in zip(names, before, strict=True)]


def output_of(predictor):
    return predictor.get_output_handle(predictor.get_output_names()[0])


@pytest.fixture
def libraries(monkeypatch):
    monkeypatch.setenv("FLAGS_gpu_small_product", "0")


def test_clients_see_the_gpu():
    assert paddle.is_compiled_with_cuda()
    assert paddle.get_device() == "gpu:0"
    assert paddle.device.cuda.get_device_capability() >= (7, 5)
    assert int(paddle.version.cuda().split(".")[0]) >= 12
    with pytest.raises(ValueError, match="gpu:99"):
        paddle.set_device("gpu:99")


def test_the_config_remembers_and_pickles():
    config = inference.Config(DIGITS)
    config.enable_use_gpu(500, 0, config.Half)
    assert (config.gpu_device_id(), config.memory_pool_init_size_mb()) == (0, 500)
    assert "gpu_precision: float16" in pickle.loads(pickle.dumps(config)).summary()
    config.disable_gpu()
    assert not config.use_gpu()
    check_digits(pickle.loads(pickle.dumps(on_gpu())))


@pytest.mark.usefixtures("libraries")
@pytest.mark.parametrize(
    ("precision", "least", "most"),
    [("Float32", 0, 1e-5), ("Half", 1e-5, 5e-3), ("Bfloat16", 1e-4, 4e-2)],
)
def test_precision_is_as_asked(precision, least, most):
    predictor = on_gpu(precision=inference.PrecisionType[precision])
    got = infer(predictor, image=IMAGES[:100])
    assert got.dtype == np.float32
    assert least <= np.abs(got - ANSWERS[:100]).max() < most
    assert predictor.fallback_count() == 0


@pytest.mark.usefixtures("libraries")
def test_graphs_give_the_answers_of_new_inputs_and_shapes():
    predictor = on_gpu()
    for start, size in enumerate([4] * 8 + [4, 7] * 6 + [1, 90, 4, 4]):
        got = infer(predictor, image=IMAGES[start : start + size])
        np.testing.assert_allclose(got, ANSWERS[start : start + size], atol=1e-5)


@on_stand_in
@pytest.mark.usefixtures("libraries")
def test_a_steady_run_is_one_copy_one_graph_and_one_wait():
    predictor = on_gpu()
    for _ in range(8):
        check_digits(predictor)
    made = ("cuMemcpyAsync", "cuGraphLaunch", "cuStreamSynchronize")
    spared = ("cuLaunchKernel", "cublasLtMatmul", "cuMemAlloc_v2", "cuStreamBeginCapture_v2")
    for _ in range(3):
        assert calls(predictor.run, *made, *spared) == [1, 1, 1, 0, 0, 0, 0]
        predictor.try_shrink_memory()


@on_stand_in
def test_a_failed_recording_costs_only_the_graph(monkeypatch):
    monkeypatch.setenv("STAND_IN_FAIL", "cuStreamEndCapture")
    monkeypatch.setenv("FLAGS_gpu_small_product", "0")
    predictor = on_gpu()
    for _ in range(12):
        check_digits(predictor)
    assert calls(predictor.run, "cuStreamBeginCapture_v2", "cuGraphLaunch") == [0, 0]


@on_stand_in
@pytest.mark.usefixtures("libraries")
@pytest.mark.parametrize(
    "call",
    """cuLaunchKernel cuModuleLoadDataEx cuModuleGetFunction cuMemcpyAsync cuMemAlloc_v2
    cublasLtMatmulAlgoGetHeuristic cublasLtMatmul cudnnSetStream
    cudnnGetConvolutionForwardWorkspaceSize cudnnConvolutionBiasActivationForward""".split(),
)
def test_a_failed_call_is_an_error_and_the_predictor_stays_usable(call, monkeypatch):
    predictor = on_gpu()
    monkeypatch.setenv("STAND_IN_FAIL", call)
    with pytest.raises(RuntimeError, match=f"GPU.* in {call.removesuffix('_v2')}"):
        infer(predictor, image=IMAGES[:20])
    monkeypatch.delenv("STAND_IN_FAIL")
    check_digits(predictor)
    assert predictor.fallback_count() == 0


@on_stand_in
def test_memory_follows_the_largest_shape_and_all_goes_back(monkeypatch):
    gc.collect()
    before = DRIVER.StandInBytes()
    model = Builder()
    predictor = on_gpu(model.config(out=model.op("relu", model.input("x", [-1]))))
    sizes = [*range(100_000, 1_500_000, 70_000), *np.random.default_rng(0).integers(1, 1e6, 20)]
    for size in sizes:
        infer(predictor, x=np.ones(size, np.float32))
    # The input, the output, the last output, and as much again for what lies between them.
    assert DRIVER.StandInBytes() - before < 6 * 4 * max(sizes)

    monkeypatch.setenv("STAND_IN_MEMORY_MB", "64")
    with pytest.raises(RuntimeError, match="out of memory"):
        infer(predictor, x=np.ones(20_000_000, np.float32))
    assert infer(predictor, x=floats(-1, 2)).tolist() == [0, 2]
    del predictor
    assert DRIVER.StandInBytes() == before


@on_stand_in
@pytest.mark.usefixtures("libraries")
def test_library_handles_are_lent_and_nothing_is_destroyed_without_a_context(monkeypatch):
    check_digits(on_gpu())
    assert calls(lambda: check_digits(on_gpu()), "cudnnCreate", "cublasLtCreate") == [0, 0]
    predictors = [on_gpu()]
    for _ in range(5):
        check_digits(predictors[0])
    monkeypatch.setenv("STAND_IN_FAIL", "cuCtxPushCurrent_v2")  # As after a fork.
    destroyers = "cuStreamDestroy_v2", "cuGraphExecDestroy", "cuMemFree_v2"
    assert calls(predictors.clear, *destroyers) == [0, 0, 0]


@on_stand_in
def test_the_thread_is_left_without_a_context():
    check_digits(on_gpu())
    context = ctypes.c_void_p()
    DRIVER.cuCtxGetCurrent(ctypes.byref(context))
    assert not context


@pytest.mark.usefixtures("libraries")
def test_clones_and_a_shared_predictor_serve_threads():
    first = on_gpu()

    def work(number):
        predictor = first.clone() if number % 2 else first
        for _ in range(8):
            got = infer(predictor, image=IMAGES[number : 2 * number + 1])
            np.testing.assert_allclose(got, ANSWERS[number : 2 * number + 1], atol=1e-5)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(6)))


def test_hooks_see_what_the_cpu_sees():
    seen = []
    for predictor in (inference.create_predictor(inference.Config(DIGITS)), on_gpu()):
        for tensors in (None, [n for n in predictor.get_tensor_names() if "relu" in n]):
            values = {}
            hook = predictor.register_output_hook(
                lambda op, name, tensor, values=values: values.update({name: tensor.numpy()}),
                tensors=tensors,
            )
            check_digits(predictor)
            hook.remove()
            seen.append(values)
    for cpu, gpu in zip(seen[:2], seen[2:], strict=True):
        assert cpu
        assert cpu.keys() == gpu.keys()
        for name in cpu:
            np.testing.assert_allclose(gpu[name], cpu[name], atol=1e-4)


def test_a_hook_may_raise():
    predictor = on_gpu()
    hook = predictor.register_output_hook(lambda *_: 1 / 0, tensors=predictor.get_output_names())
    with pytest.raises(ZeroDivisionError):
        check_digits(predictor)
    hook.remove()
    check_digits(predictor)


def test_a_loop_may_test_what_the_gpu_computes():
    model = Builder()
    x, stop = model.input("x", [1]), model.input("stop", [1])

    def is_below(value):
        return model.op("less_than", value, stop, type=tensor_type([1], "bool"))

    def body(value):
        value = model.op("add", value, value)
        return is_below(value), value

    predictor = on_gpu(model.config(out=model.loop(is_below(x), x, body)))
    assert infer(predictor, x=floats(3), stop=floats(100)).tolist() == [192]
    assert infer(predictor, stop=floats(1)).tolist() == [3]


def test_a_zero_divisor_is_an_error_and_the_predictor_stays_usable():
    model = Builder()
    x, y = model.input("x", [-1], "int32"), model.input("y", [-1], "int32")
    predictor = on_gpu(model.config(out=model.op("floor_divide", x, y)))
    with pytest.raises(ValueError, match="floor_divide"):
        infer(predictor, x=np.int32([6, 6]), y=np.int32([2, 0]))
    assert infer(predictor, y=np.int32([2, 3])).tolist() == [3, 2]
    assert predictor.fallback_count() == 0


def test_the_profile_says_what_ran_where():
    model = Builder()
    sine = model.op("sin", model.op("relu", model.input("x", [-1])))
    config = model.config(out=model.op("relu", sine))
    config.enable_profile()
    predictor = on_gpu(config)
    np.testing.assert_allclose(infer(predictor, x=floats(-1, 1, 4)), [0, np.sin(1), 0], atol=1e-6)
    rows = [
        row.split("  (")[0].split(maxsplit=6)[6] for row in predictor.profile().splitlines()[2:]
    ]
    up, down = "pd_op.memcpy_h2d", "pd_op.memcpy_d2h"
    assert rows == [up, "GPU map", down, "CPU prim.map", up, "GPU map", "total"]


class Foreign:
    """Another library's tensor, as far as DLPack can tell."""

    def __init__(self, tensor):
        self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__


def uploaded(array):
    model = Builder()
    x = model.input("x", [-1] * array.ndim)
    return on_gpu(model.config(out=model.op("maximum", x, x))).run([array])[0]


def test_tensors_pass_in_and_out_by_dlpack():
    images = uploaded(IMAGES[:5])
    assert (images.place, images.shape) == (paddle.CUDAPlace(0), [5, 1, 8, 8])
    predictor = on_gpu()
    predictor.get_input_handle("image").share_external_data(Foreign(images))
    del images
    predictor.run()
    kept = paddle.from_dlpack(output_of(predictor))
    for _ in range(3):
        infer(predictor, image=IMAGES[5:10])
    del predictor
    assert kept.place == paddle.CUDAPlace(0)
    np.testing.assert_allclose(kept.numpy(), ANSWERS[:5], atol=1e-5)


@on_stand_in
def test_dlpack_copies_nothing_and_follows_the_default_stream(monkeypatch):
    monkeypatch.setenv("STAND_IN_FAIL", "cuStreamQuery")
    images, predictor = Foreign(uploaded(IMAGES[:5])), on_gpu()
    outputs = []
    counts = calls(
        lambda: outputs.append(paddle.from_dlpack(Foreign(predictor.run([images])[0]))),
        "cuMemcpyAsync",
        "cuStreamWaitEvent",
    )
    assert counts == [0, 1]
    np.testing.assert_allclose(outputs[0].numpy(), ANSWERS[:5], atol=1e-5)


@on_stand_in
def test_a_borrowed_tensor_goes_back_to_its_owner():
    paddle.from_dlpack(Foreign(uploaded(floats(1))))
    gc.collect()
    before = DRIVER.StandInBytes()
    borrowed = paddle.from_dlpack(Foreign(uploaded(IMAGES[:5])))
    borrowed.__dlpack__()  # A capsule that nobody takes.
    assert DRIVER.StandInBytes() > before
    del borrowed
    gc.collect()
    assert DRIVER.StandInBytes() == before


@pytest.mark.parametrize("kind", ["cpu", "reference", "cpu op", "passed on"])
def test_a_tensor_on_the_gpu_serves_where_the_host_needs_it(kind):
    model = Builder()
    x = model.input("x", [-1])
    config = model.config(out=x if kind == "passed on" else model.op("sinh", x))
    config.switch_ir_optim(kind != "reference")
    predictor = inference.create_predictor(config) if kind == "cpu" else on_gpu(config)
    predictor.run([uploaded(floats(0, 0))])
    assert answer(predictor).tolist() == [0, 0]


@pytest.mark.skipif(hasattr(DRIVER, "StandInCalls"), reason="PyTorch needs a real GPU")
def test_pytorch_shares_tensors_both_ways():
    torch = pytest.importorskip("torch")
    images, predictor = torch.zeros(5, 1, 8, 8, device="cuda"), on_gpu()
    predictor.get_input_handle("image").share_external_data(images)
    for start in range(6):
        images.copy_(torch.from_numpy(IMAGES[start : start + 5]), non_blocking=True)
        predictor.run()
        got = torch.from_dlpack(output_of(predictor))
        assert got.is_cuda
        np.testing.assert_allclose(got.cpu().numpy(), ANSWERS[start : start + 5], atol=1e-5)
    with pytest.raises(ValueError, match="contiguous"):
        predictor.run([images.transpose(2, 3)])
