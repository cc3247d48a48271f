import paddle
from numpy import nan
from spec import Case, f32, given, i64, legacy, raw

BLOCK = f32((2, 3), 4, (3, 1))
FLAGS = [(True, False), (False, True), (True, True)]

CASES = {
    "cumsum": Case(lambda x: (x.cumsum(), x.cumsum(1), x.cumsum(-1)), BLOCK),
    "cumsum_int": Case(lambda x: x.cumsum(0), i64(5, 2)),
    "cumsum_scalar": Case(lambda x: x.cumsum(0), f32()),
    "cumsum_flags": Case(
        lambda x: [raw("cumsum", x, 1, False, *f) for f in FLAGS], BLOCK, only="pir"
    ),
    "cumsum_flags_legacy": Case(
        lambda x: legacy("cumsum", {"X": x}, exclusive=True, reverse=True), BLOCK, only="legacy"
    ),
    "cumprod": Case(lambda x: (x.cumprod(0), x.cumprod(-2)), BLOCK),
    "cumprod_flags": Case(lambda x: [raw("cumprod", x, 1, *f) for f in FLAGS], BLOCK, only="pir"),
    "extremes": Case(lambda x: (paddle.cummax(x, 1), paddle.cummin(x, 0, "int32")), BLOCK),
    "extremes_tied": Case(
        lambda x: (x.cummax(0), x.cummin(0)), given([1, 1, 3, 0, 3, nan, 9, nan])
    ),
    "logcumsumexp": Case(lambda x: [paddle.logcumsumexp(x, a) for a in (None, 1, -1)], BLOCK),
    "logcumsumexp_far_apart": Case(paddle.logcumsumexp, given([-2000, -2000, 0, 1, 3000, 5])),
    "logcumsumexp_flags": Case(
        lambda x: [raw("logcumsumexp", x, 1, False, *f) for f in FLAGS], BLOCK, only="pir"
    ),
}
