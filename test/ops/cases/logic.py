import paddle
from numpy import inf, nan
from spec import Case, boolean, f32, f64, given, i32, i64, u8

ODD = given([nan, 1, nan, inf, inf, 0, 1e-20, 2]), given([1, 1, nan, inf, -inf, -0.0, 0, 2.00001])
SHIFTS = given([5, -5, -5, 77, -77, 9, -9], "int32"), given([0, 1, 0, 3, 31, 32, 40], "int32")


def each(names):
    return lambda *xs: [getattr(paddle, name)(*xs) for name in names.split()]


COMPARE = each("equal not_equal less_than less_equal greater_than greater_equal")
LOGICAL = each("logical_and logical_or logical_xor")
BITWISE = each("bitwise_and bitwise_or bitwise_xor")


def close(x, y):
    return [f(x, y, equal_nan=e) for f in (paddle.isclose, paddle.allclose) for e in (False, True)]


def shifts(x, y):
    right = paddle.bitwise_right_shift
    return paddle.bitwise_left_shift(x, y), right(x, y), right(x, y, is_arithmetic=False)


CASES = {
    "compare": Case(COMPARE, f32((2, 3), 1), f32(4)),
    "compare_odd": Case(COMPARE, *ODD),
    "compare_int": Case(COMPARE, i64((2, 3), 4, high=3), i64(4, high=3)),
    "compare_bool": Case(COMPARE, boolean(8), boolean(8)),
    "equal_all": Case(lambda x, y: (x.equal_all(x + 0), x.equal_all(y)), i32(3), i32((3, 4))),
    "close": Case(close, *ODD),
    "close_tolerance": Case(lambda x, y: x.isclose(y, 0.5, 0.3), f64((9, 4)), f64((9, 4))),
    "classify": Case(each("isnan isinf isfinite"), ODD[0]),
    "classify_int": Case(each("isnan isinf isfinite"), i32(3)),
    "where": Case(paddle.where, boolean((2, 3), 4), f32((2, 3), 4), f32((2, 3), 4)),
    "where_broadcast": Case(paddle.where, boolean(3, 1), i64(4), i64(2, 1, 1)),
    "logical": Case(LOGICAL, boolean((2, 3), 4), boolean(4)),
    "logical_float": Case(LOGICAL, *ODD),
    "not": Case(lambda x, y: (x.logical_not(), ~x, y.logical_not(), ~y), boolean(6), i32(6)),
    "bitwise": Case(BITWISE, i64((2, 3), 4, low=-99, high=99), i64(4)),
    "bitwise_bytes": Case(BITWISE, u8(5), u8(5)),
    "shift": Case(shifts, *SHIFTS, only="pir"),
}
