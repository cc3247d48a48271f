import paddle.nn.functional as F
from spec import Case, f32, legacy, raw, weight

IMAGE = f32((1, 2), 4, (3, 2), 4)
CHANNELS = weight(f32(4))
STATISTICS = [CHANNELS, weight(f32(4, low=0.1, high=2)), CHANNELS, CHANNELS]


def spectral(w, u, v):
    return raw("spectral_norm", w, u, v, 1, 3, 1e-12)


def lrn(x):
    return legacy("lrn", {"X": x}, "Out MidOut-", n=3, k=1.5, alpha=0.3, beta=0.75)


def affine(x, scale, bias):
    inputs = {"X": x, "Scale": scale, "Bias": bias}
    return [legacy("affine_channel", inputs, data_layout=order) for order in ("NCHW", "NHWC")]


def of_the_batch(x, *parameters):
    return raw("batch_norm", x, *parameters, True, 0.9, 1e-5, "NCHW", False, True)[0]


CASES = {
    "batch": Case(F.batch_norm, IMAGE, *STATISTICS),
    "batch_nhwc": Case(lambda *a: F.batch_norm(*a, data_format="NHWC"), IMAGE, *STATISTICS),
    "batch_rows": Case(F.batch_norm, f32((3, 1), 4), *STATISTICS),
    "batch_keeps_its_input": Case(lambda x, *a: F.batch_norm(x, *a) * x, IMAGE, *STATISTICS),
    "batch_statistics": Case(of_the_batch, IMAGE, *STATISTICS, only="pir"),
    "affine_channel": Case(affine, IMAGE, CHANNELS, CHANNELS, only="legacy"),
    "layer": Case(lambda x, w, b: F.layer_norm(x, 4, w, b), IMAGE, CHANNELS, CHANNELS),
    "layer_two_axes": Case(lambda x: F.layer_norm(x, [3, 4], epsilon=5e-4), f32((1, 2), 3, 4)),
    "group": Case(
        lambda x, w, b: [
            F.group_norm(x, 2, weight=w, bias=b, data_format=order) for order in ("NCHW", "NHWC")
        ],
        IMAGE,
        CHANNELS,
        CHANNELS,
        only="pir",
    ),
    "instance": Case(
        lambda x, w, b: (F.instance_norm(x), F.instance_norm(x, weight=w, bias=b)),
        IMAGE,
        CHANNELS,
        CHANNELS,
    ),
    "lrn": Case(lrn, IMAGE, only="legacy"),
    "spectral": Case(spectral, f32(2, 3, 2), f32(3), f32(4), only="pir"),
}
