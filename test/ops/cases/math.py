import paddle
from numpy import inf, nan
from spec import Case, boolean, f16, f32, f64, given, i32, i64, raw, u8, weight

ROWS = f32((2, 3), 5)
POSITIVE = f32((2, 3), 5, low=0.1, high=3)
ODD = given([nan, 1, nan, inf, -inf, 0, -0.0, 2]), given([1, nan, nan, 1, 1, 3, -0.0, -inf])
SIGNS = [7, -7, 7, -7, 0, 6], [2, 2, -2, -2, 3, -3]
SIGNED_INTS = [given(values, "int64") for values in SIGNS]
SIGNED_FLOATS = [given(values) for values in SIGNS]


def arithmetic(x, y):
    return x + y, x - y, x * y


CASES = {
    "arithmetic": Case(arithmetic, f32((2, 1), 1, 5), f32((3, 4), 1)),
    "arithmetic_weight": Case(arithmetic, ROWS, weight(f32(5))),
    "arithmetic_scalar": Case(arithmetic, f64(), f64(3)),
    "arithmetic_empty": Case(arithmetic, f32((0, 2), 3), f32(3)),
    "arithmetic_int": Case(arithmetic, i32(2, 3, low=-9), i32(3)),
    "divide": Case(paddle.divide, ROWS, POSITIVE),
    "floor_divide_int": Case(lambda x, y: (x // y, x % y), *SIGNED_INTS),
    "floor_divide_float": Case(lambda x, y: (x // y, x % y), *SIGNED_FLOATS),
    "trunc_divide": Case(lambda *xs: raw("trunc_divide", *xs), *SIGNED_FLOATS, only="pir"),
    "maximum": Case(lambda x, y: (paddle.maximum(x, y), paddle.minimum(x, y)), ROWS, f32(5)),
    "maximum_nan": Case(lambda x, y: (paddle.maximum(x, y), paddle.minimum(x, y)), *ODD),
    "fmax": Case(lambda x, y: (paddle.fmax(x, y), paddle.fmin(x, y)), *ODD),
    "heaviside": Case(paddle.heaviside, given([-1, 0, 2, inf]), given([0.5, 0.25, 0.5, 3])),
    "copysign": Case(lambda x, y: x.copysign(y), f32(4), given([-1, 0, -0.0, 2]), only="pir"),
    "atan2": Case(paddle.atan2, ROWS, ROWS),
    "atan2_int": Case(paddle.atan2, *SIGNED_INTS),
    "elementwise_pow": Case(paddle.pow, POSITIVE, f32(5)),
    "elementwise_pow_int": Case(paddle.pow, i32(6, low=-3, high=4), i32(6, high=4)),
    "pow": Case(lambda x: [x.pow(y) for y in (0, 1, 2, 3, 0.5, -0.5, -1, 1.7)], POSITIVE),
    "pow_negative": Case(lambda x: [x**y for y in (2, 3, 4, 0.5)], f32(6)),
    "pow_int": Case(lambda x: x**3, i64(5, low=-5)),
    "cast": Case(lambda x: [x.astype(t) for t in ("int32", "bool", "float16", "float64")], ROWS),
    "cast_half": Case(lambda x: x.astype("bfloat16").astype("float32"), ROWS, only="pir"),
    "cast_small": Case(lambda x, y: (x.astype("float32"), y.astype("int64")), u8(5), boolean(5)),
    "scale": Case(lambda x: [paddle.scale(x, 2.5, -1, after) for after in (True, False)], ROWS),
    "scale_int": Case(lambda x: paddle.scale(x, 2.5, 1.5), i64(5, low=-5)),
    "scale_tensor": Case(lambda x, s: paddle.scale(x, s, 1), ROWS, f32(1)),
    "scale_half": Case(lambda x: raw("scale", x, 0.5, 1, True), f16(6), only="pir", tolerance=1e-3),
    "increment": Case(lambda x: raw("increment", x, 2.0), i64(1), only="pir"),
    "add_n": Case(lambda *xs: paddle.add_n(list(xs)), ROWS, ROWS, ROWS),
    "clip": Case(lambda x: (x.clip(-1, 0.5), x.clip(min=0.0)), ODD[0]),
    "clip_int": Case(lambda x: (x.clip(2, 6), x.clip(max=3)), i32(8)),
    "clip_tensor": Case(paddle.clip, ROWS, given([-0.5]), given([1])),
    "lerp": Case(paddle.lerp, ROWS, f32(5), f32((2, 3), 1)),
}
