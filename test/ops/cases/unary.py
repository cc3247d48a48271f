import paddle
from numpy import inf, nan
from spec import Case, f32, f64, given, i32, raw

ROWS = f32((1, 2), 7)
ODD = given([nan, inf, -inf, 0, -0.0, -1, 1, 100, -100])
HALVES = given([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 0.49999997, 1.26, -17.7])


def each(names):
    return lambda x: [getattr(paddle, name)(x) for name in names.split()]


CASES = {
    "exact": Case(each("abs square sign floor ceil trunc"), ROWS),
    "exact_odd": Case(each("abs square sign floor ceil trunc"), ODD),
    "exact_int": Case(each("abs square sign trunc"), i32(8, low=-9)),
    "round": Case(paddle.round, HALVES, only="pir"),
    "round_decimals": Case(lambda x: [paddle.round(x, d) for d in (1, -1)], HALVES, only="pir"),
    "rint": Case(lambda x: raw("rint", x), HALVES, only="pir"),
    "exponential": Case(each("exp expm1 tanh sinh cosh asinh erf"), ROWS),
    "exponential_odd": Case(each("exp expm1 tanh erf"), ODD),
    "exponential_double": Case(each("exp tanh erf"), f64(5), tolerance=1e-12),
    "exponential_int": Case(each("exp log log2 expm1"), i32(5, low=1)),
    "logarithm": Case(each("log log2 log10 log1p acosh"), f32((1, 2), 7, low=1, high=50)),
    "logarithm_odd": Case(each("log log2 log1p"), ODD),
    "root": Case(each("sqrt rsqrt reciprocal"), f32((1, 2), 7, low=0.01, high=9)),
    "root_odd": Case(each("sqrt rsqrt reciprocal"), ODD),
    "root_short": Case(each("sqrt"), given([inf, 4])),
    "circular": Case(each("sin cos tan atan"), f32((1, 2), 7, low=-20, high=20)),
    "inverse": Case(each("asin acos atanh erfinv"), f32((1, 2), 7, low=-0.99, high=0.99)),
    "gamma": Case(each("lgamma digamma"), given([0.1, 1, 2.5, 30, -0.5, -3.3])),
    "gammaln": Case(each("gammaln"), f32(5, low=0.1, high=9), only="pir"),
    "logit": Case(lambda x: (x.logit(), x.logit(0.05)), given([-1, 0, 0.01, 0.3, 1, 2])),
}
