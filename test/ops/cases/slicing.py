import paddle
from paddle.static import setitem
from spec import Case, boolean, f32, given, i64, legacy, weight

X = f32((2, 4), 5, (6, 3))
ALL = slice(None)


def at(value):
    return given([value], "int64")


def write(index, value=None):
    return lambda x, *values: setitem(x + 1, index, values[0] if values else value)


def write_step(x, i, row):
    return setitem(x + 1, (ALL, i.reshape([])), row)


CASES = {
    "ranges": Case(lambda x: (x[1:], x[:, 1:-1, :4], x[..., -4:], x[:, -9:9, 2:3]), X),
    "positions": Case(lambda x: (x[0], x[-1], x[:, 2, -2], x[1, 2, 0]), X),
    "nothing": Case(lambda x: paddle.slice(x, [2], [3], [5]), X, only="pir"),
    "steps": Case(lambda x: (x[::2], x[:, 1::3, :-1:2]), X),
    "backwards": Case(
        lambda x: (x[::-1], x[:, 3:0:-2], x[..., -2::-2], x[:, 4:-1:-1]), X, only="pir"
    ),
    "backwards_legacy": Case(lambda x: (x[::-1], x[:, 3:0:-2, 1], x[..., 1::-1]), X, only="legacy"),
    "computed_end": Case(lambda x, w: w[: paddle.shape(x)[2]], X, weight(f32(8, 2))),
    "computed_end_past": Case(lambda x, w: w[: paddle.shape(x)[2]], X, weight(f32(4, 2))),
    "computed_start": Case(lambda x: x[..., paddle.shape(x)[2] - 4 :], X),
    "given_position": Case(lambda x, i: x[:, i.reshape([])], X, at(3)),
    "given_position_last": Case(lambda x, i: x[:, i.reshape([])], X, at(-1)),
    "given_range": Case(lambda x, i, j: paddle.slice(x, [2], [i], [j]), X, at(-5), at(4)),
    "given_window_past": Case(
        lambda x, i: paddle.slice(x, [2], [i], [i + 1]), X, at(3), only="pir"
    ),
    "shape_arithmetic": Case(lambda x: paddle.shape(x)[::2] * 2, X, only="pir"),
    "crop": Case(lambda x: paddle.crop(x, [1, -1, 2], [1, 2, 0]), f32(2, 5, 3)),
    "crop_given": Case(lambda x, at: paddle.crop(x, [2, 2], at), f32(4, 5), given([1, 3], "int32")),
    "legacy_decrease": Case(
        lambda x: legacy(
            "slice", {"Input": x}, axes=[1], starts=[-1], ends=[10000000], decrease_axis=[1]
        ),
        X,
        only="legacy",
    ),
    "set_number": Case(write((ALL, slice(1, 4, 2), -1), 2.5), X),
    "set_integer": Case(write(1, 2**40), i64(3, 2)),
    "set_bool": Case(lambda x: setitem(~x, (ALL, 0), True), boolean(3, 2)),
    "set_row": Case(write((ALL, 2)), X, f32((6, 3))),
    "set_column": Case(write((ALL, slice(1, 3))), X, f32(2, 1)),
    "set_backwards": Case(write((0, slice(None, None, -2))), X, f32(3, (6, 3))),
    "set_new_axis": Case(write((1, ALL, None, 0)), X, f32(5, 1), only="pir"),
    "set_leading_ones": Case(write(1), f32(3, 4), f32(1, 1, 4)),
    "set_whole": Case(write(ALL), f32(3, 4), f32(4)),
    "set_step": Case(write_step, X, at(3), f32((2, 4), (6, 3))),
}
