import paddle
from numpy import inf, nan
from spec import Case, boolean, f16, f32, given, i32, i64, raw, u8

BLOCK = f32((2, 3), 3, (4, 1))
ODD = given([[1, nan, 3, 3], [nan, nan, nan, nan], [-inf, -inf, -inf, -inf], [nan, 2, inf, 2]])


def over_axes(name):
    def reduce(x):
        f = getattr(paddle, name)
        return f(x), f(x, 1), f(x, [0, -1], keepdim=True), f(x, keepdim=True)

    return reduce


def each(names, *arguments):
    return lambda x: [getattr(paddle, name)(x, *arguments) for name in names.split()]


def positions(x):
    return x.argmax(), x.argmax(1), x.argmin(-1, True, "int32"), x.argmin(keepdim=True)


FOLDS = ("sum", "mean", "prod", "max", "min", "amax", "amin", "logsumexp")

CASES = {name: Case(over_axes(name), BLOCK) for name in FOLDS} | {
    "all": Case(over_axes("all"), boolean((2, 3), 3, 2)),
    "any": Case(over_axes("any"), boolean((2, 3), 3, 2)),
    "integers": Case(each("sum prod max min", 1), i32(2, 4, low=-5)),
    "sum_bool": Case(each("sum", 0), boolean(5, 2)),
    "sum_bytes": Case(lambda x: raw("sum", x, [0], None, False), u8(9, 2), only="pir"),
    "sum_dtype": Case(lambda x: x.sum(1, "int32"), f32(2, 5, high=9)),
    "sum_half": Case(each("sum", 1), f16(2, 5), only="pir", tolerance=2e-3),
    "mean_int": Case(each("mean", 1), i64(3, 4, low=-9), only="pir"),
    "mean_all": Case(lambda x: raw("mean_all", x), BLOCK, only="pir"),
    "scalar": Case(each("sum mean prod max logsumexp argmax"), f32()),
    "empty": Case(each("sum prod mean", 1), f32(2, (0, 2)), only="pir"),
    "not_finite": Case(each("sum max min argmax argmin", 1), ODD),
    "logsumexp_far": Case(each("logsumexp", 1), given([[500, 499], [-500, -inf]])),
    "positions": Case(positions, BLOCK),
    "positions_tied": Case(positions, i64(4, (19, 40), high=3)),
}
