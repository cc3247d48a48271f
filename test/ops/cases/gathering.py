import paddle
import paddle.nn.functional as F
from paddle.static import setitem
from spec import Case, boolean, f32, f64, given, i32, i64, weight

X = f32((4, 5), 3, (2, 4))
TABLE = f32(4, 3)
REPEATED = given([2, 0, 2], "int64")
PLACES = given([[1, 1, 0], [2, 1, 2]], "int64")


def constant_gathers(x):
    lists = [1], [0, 2], [3, 2, 1], [1, 1], [0, 1, 3], [-3, -1], [-1, 0, 1]
    return [paddle.gather(x, paddle.assign(indices)) for indices in lists]


def puts(reductions, **options):
    return lambda x, i, v: [
        paddle.put_along_axis(x, i, v, 1, reduce, broadcast=False, **options)
        for reduce in reductions
    ]


FOLDS = "add", "mul", "mean", "amax", "amin"

CASES = {
    "gather": Case(lambda x, i: paddle.gather(x, i, 1), X, i64((2, 5), high=3)),
    "gather_column": Case(paddle.gather, X, i32(3, 1, high=4)),
    "gather_scalar": Case(paddle.gather, X, i64(high=4)),
    "gather_negative": Case(paddle.gather, X, given([-1, 0, -4], "int32"), only="pir"),
    "gather_constant": Case(constant_gathers, X, only="pir"),
    "gather_nothing": Case(paddle.gather, X, i64((0, 2), high=4), only="pir"),
    "index_select": Case(lambda x, i: paddle.index_select(x, i, -1), X, i32(3, high=2)),
    "gather_nd": Case(paddle.gather_nd, X, i64((2, 3), 2, 2, high=3)),
    "gather_nd_rows": Case(paddle.gather_nd, X, i32(3, 1, high=4)),
    "gather_nd_elements": Case(paddle.gather_nd, X, i64(3, low=-2, high=2), only="pir"),
    "gather_nd_whole": Case(paddle.gather_nd, TABLE, i64(2, 0), only="pir"),
    "fancy_read": Case(lambda x, i: (x[i], x[1:, i, i], x[x > 0]), f32(4, 3, 3), REPEATED),
    "take_along_axis": Case(lambda x, i: x.take_along_axis(i, 1), TABLE, i64(1, 5, high=3)),
    "take_along_axis_corner": Case(
        lambda x, i: paddle.take_along_axis(x, i, 1, broadcast=False), TABLE, PLACES
    ),
    "index_sample": Case(paddle.index_sample, f32((2, 3), 5), i32((2, 3), 4, high=5)),
    "embedding": Case(
        lambda i, w: (F.embedding(i, w), F.embedding(i, w, padding_idx=1)),
        i64((2, 3), 5, high=4),
        weight(TABLE),
    ),
    "scatter": Case(
        lambda x, i, u: [paddle.scatter(x, i, u, overwrite) for overwrite in (True, False)],
        X,
        REPEATED,
        f32(3, 3, (2, 4)),
    ),
    "scatter_scalar": Case(paddle.scatter, TABLE, i64(high=4), f32(3)),
    "scatter_nd_add": Case(paddle.scatter_nd_add, X, i64(2, 4, 2, high=3), f32(2, 4, (2, 4))),
    "scatter_nd_add_int": Case(paddle.scatter_nd_add, i64(4, 3), i32(5, 1, high=4), i64(5, 3)),
    "put_along_axis": Case(puts(("assign", *FOLDS)), TABLE, PLACES, f32(2, 3)),
    "put_along_axis_alone": Case(puts(FOLDS, include_self=False), TABLE, PLACES, f32(2, 3)),
    "put_along_axis_int": Case(puts(FOLDS), i64(2, 3), PLACES, i64(2, 3, low=-9), only="pir"),
    "put_along_axis_number": Case(lambda x, i: x.put_along_axis(i, 9.0, 0), TABLE, PLACES),
    "index_put": Case(
        lambda x, i, j, v: paddle.index_put(x, (i, j), v, True),
        f64(4, 3, 2),
        given([[0], [-1]], "int64"),
        REPEATED,
        f64(3, 1),
    ),
    "index_put_mask": Case(
        lambda x, m, v: (paddle.index_put(x, (m,), v), paddle.index_put(x, (m,), v[:1], True)),
        f32(4, 3, 2),
        boolean(4, 3),
        f32(2),
    ),
    "fancy_write": Case(
        lambda x, i: setitem(x + 1, (slice(1, 3), i), 2.0), TABLE, given([2, 0], "int64")
    ),
    "index_add": Case(lambda x, i, v: paddle.index_add(x, i, 1, v), TABLE, REPEATED, f32(4, 3)),
    "multiplex": Case(lambda x, y, i: paddle.multiplex([x, y], i), TABLE, TABLE, i32(4, 1, high=2)),
    "fill_diagonal": Case(
        lambda x, y: paddle.diagonal_scatter(x, y, 1, 0, 2), f32(3, 2, 3), f32(2, 2)
    ),
    "nonzero": Case(paddle.nonzero, i32((2, 3), 3, 4, high=2)),
    "nonzero_none": Case(paddle.nonzero, given([[0, -0.0]])),
    "masked_select": Case(lambda x: paddle.masked_select(x, x > 0), X),
    "masked_select_broadcast": Case(paddle.masked_select, TABLE, given([1, 0, 1], "bool")),
    "masked_fill": Case(lambda x, m: paddle.masked_fill(x, m, -1.5), X, boolean(3, 1)),
    "shard_index": Case(lambda x: paddle.shard_index(x, 10, 3, 1), i64(12, 1)),
    "gather_tree": Case(F.gather_tree, i64(4, 2, 3), i64(4, 2, 3, high=3)),
}
