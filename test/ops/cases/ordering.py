import paddle
from numpy import inf, nan
from spec import Case, f32, f64, given, i32, i64, raw

X = f32((2, 3), 5, (4, 7))
GAPS = given([[1, nan, 3, -inf], [4, 2, inf, -1]])
ROWS = given([[1, 2], [0, 5], [1, 2], [1, 2], [0, 3]], "int64")


def uniques(**options):
    return lambda x: paddle.unique(x, True, True, True, **options)


def runs(**options):
    return lambda x: paddle.unique_consecutive(x, True, True, **options)


def searches(sequence, values):
    return paddle.searchsorted(sequence, values), paddle.searchsorted(sequence, values, True, True)


CASES = {
    "topk": Case(lambda x: (x.topk(3), x.topk(2, 1, largest=False), x.topk(1, 0)), X),
    "topk_long": Case(lambda x: (x.topk(5), x.topk(40, largest=False)), f32(2, 500)),
    "topk_double": Case(lambda x: x.topk(3), f64(200)),
    "topk_nan": Case(lambda x: (x.topk(2), x.topk(4, largest=False)), GAPS),
    "topk_given": Case(paddle.topk, X, given([2], "int32")),
    "topk_scalar": Case(lambda x: x.topk(1), f32()),
    "topk_empty": Case(lambda x: x.topk(2), f32((0, 3)), only="pir"),
    "argsort": Case(lambda x: (x.argsort(1), x.sort(descending=True)), X),
    "argsort_stable": Case(
        lambda x: [paddle.argsort(x, 1, down, stable=True) for down in (False, True)],
        i64(2, 40, low=-2, high=2),
        only="pir",
    ),
    "kthvalue": Case(lambda x: (x.kthvalue(2), x.kthvalue(5, 1, True)), X),
    "mode": Case(lambda x: (x.mode(), x.mode(0, True)), i32(5, 9, high=4)),
    "median": Case(
        lambda x: (x.median(), x.median(2, True), x.median(2, mode="min")), X, only="pir"
    ),
    "median_nan": Case(lambda x: x.median(1, mode="min"), GAPS, only="pir"),
    "nanmedian": Case(lambda x: (x.nanmedian(1), x.nanmedian([0, 1], True)), GAPS, only="pir"),
    "searchsorted": Case(searches, given([1, 3, 3, 7]), given([[3, 0, 8], [nan, -inf, 4]])),
    "searchsorted_rows": Case(searches, given([[1, 3, 3], [0, 2, 9]], "int64"), i64(2, 5)),
    "unique": Case(uniques(), i32((3, 4), 5, low=-3, high=4)),
    "unique_rows": Case(uniques(axis=0, dtype="int32"), ROWS),
    "unique_columns": Case(uniques(axis=1), given([[2, 1, 2], [0, 7, 0]])),
    "unique_consecutive": Case(runs(), i64((12, 5), high=2)),
    "unique_consecutive_rows": Case(runs(axis=0), ROWS),
    "bincount": Case(lambda x: (x.bincount(), x.bincount(minlength=12)), i32((9, 4))),
    "bincount_weighted": Case(paddle.bincount, i64(9), f32(9)),
    "bincount_int_weights": Case(paddle.bincount, i64(9), i64(9), only="pir"),
    "histogram": Case(lambda x: (x.histogram(5), x.histogram(4, -1, 1)), X),
    "histogram_int": Case(lambda x: x.histogram(3), i64(20)),
    "histogram_flat": Case(lambda x: x.histogram(3), given([2, 2])),
    "histogram_density": Case(
        lambda x, w: raw("histogram", x, w, 4, -1.0, 2.0, True), f32(20), f32(20, low=0), only="pir"
    ),
}
