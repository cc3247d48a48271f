import paddle
import paddle.nn.functional as F
from numpy import inf, nan
from spec import Case, f32, f64, given, legacy, weight

ROWS = f32((1, 2), 9, low=-8, high=8)
EXTREME = given([0, 1e-3, -1e-3, 19, 21, -30, 100, -100])
NOT_FINITE = given([nan, inf, -inf, 1])
IMAGE = f32((1, 2), 4, 2, 3)
SMOOTH = "sigmoid silu swish softsign tanhshrink log_sigmoid gelu elu celu selu softplus mish"
PIECEWISE = "relu relu6 hardtanh leaky_relu hardsigmoid hardswish hardshrink softshrink"


def each(names):
    return lambda x: [getattr(F, name)(x) for name in names.split()]


def softmaxes(x):
    return [f(x, axis) for f in (F.softmax, F.log_softmax) for axis in (0, 1, -1)]


CASES = {
    "smooth": Case(each(SMOOTH), ROWS),
    "smooth_extreme": Case(each(SMOOTH), EXTREME),
    "smooth_double": Case(each("sigmoid silu gelu softplus mish"), f64(5), tolerance=1e-12),
    "piecewise": Case(each(PIECEWISE), ROWS),
    "piecewise_nan": Case(each(PIECEWISE), NOT_FINITE),
    "gelu_tanh": Case(lambda x: F.gelu(x, approximate=True), ROWS),
    "slopes": Case(lambda x: (F.leaky_relu(x, 2.5), F.elu(x, -0.3), F.celu(x, -4.0)), ROWS),
    "hardsigmoid": Case(lambda x: F.hardsigmoid(x, 0.2, 0.4), ROWS),
    "hardshrink": Case(lambda x: [F.hardshrink(x, t) for t in (1, -1)], given([-2, -1, 0.5, 1])),
    "thresholded_relu": Case(lambda x: F.thresholded_relu(x, 1.5), ROWS),
    "softplus": Case(lambda x: F.softplus(x, 3, 2), ROWS),
    "stanh": Case(lambda x: paddle.stanh(x, 0.5, 2), ROWS),
    "mish_threshold": Case(lambda x: legacy("mish", {"X": x}, threshold=1.0), ROWS, only="legacy"),
    "prelu_all": Case(F.prelu, IMAGE, weight(f32(1))),
    "prelu_channel": Case(F.prelu, IMAGE, weight(f32(4))),
    "prelu_nhwc": Case(lambda x, w: F.prelu(x, w, "NHWC"), IMAGE, f32(3)),
    "prelu_element": Case(
        lambda x, w: legacy("prelu", {"X": x, "Alpha": w}, mode="element"),
        IMAGE,
        f32(1, 4, 2, 3),
        only="legacy",
    ),
    "swiglu": Case(lambda x, y: (F.swiglu(x), F.swiglu(x, y)), f32(2, 6), f32(2, 6), only="pir"),
    "maxout": Case(lambda x: (F.maxout(x, 2), F.maxout(x, 3, -1)), IMAGE),
    "softmax": Case(softmaxes, f32((2, 1), 3, (4, 2), low=-9, high=9)),
    "softmax_masked": Case(F.softmax, given([[1, -inf, 2], [-1e9, 500, 499], [-inf] * 3])),
    "log_softmax_far": Case(F.log_softmax, given([[0, -50, -200], [1, -inf, 2]])),
    "softmax_scalar": Case(lambda x: (F.softmax(x), F.log_softmax(x)), f32()),
}
