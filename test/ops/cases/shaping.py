import paddle
from spec import Case, boolean, f32, given, i32, i64, legacy, raw, u8

X = f32((2, 3), 4, (6, 3))
EMPTY = f32((0, 2), 4, 3)


def reshapes(*shapes):
    return lambda x: [paddle.reshape(x, shape) for shape in shapes]


def regroup(x):
    batch, _, length = (paddle.shape(x)[i] for i in range(3))
    return x.reshape([batch, 2, -1, length]), x.reshape([batch * length, 4])


CASES = {
    "reshape": Case(reshapes([-1], [0, -1], [0, 2, 2, -1], [-1, 0, 3]), X),
    "reshape_computed": Case(regroup, X),
    "reshape_given": Case(paddle.reshape, f32(2, 6), given([0, -1, 2], "int32")),
    "reshape_scalar": Case(reshapes([], [1, 1], [-1]), i64(1)),
    "reshape_empty": Case(reshapes([0, -1], [-1, 2], [0, 0, 3]), EMPTY, only="pir"),
    "flatten": Case(lambda x: [x.flatten(), x.flatten(1), x.flatten(0, -2)], X),
    "flatten_scalar": Case(paddle.flatten, f32()),
    "flatten2": Case(
        lambda x: [legacy("flatten2", {"X": x}, "Out XShape-", axis=i) for i in (0, 1, 2)],
        X,
        only="legacy",
    ),
    "squeeze": Case(lambda x: [x.squeeze(), x.squeeze([0, 1]), x.squeeze(-1)], f32(1, 3, 1)),
    "squeeze_dynamic": Case(lambda x: (x.squeeze(0), x.squeeze()), f32((1, 1), 3, 1)),
    "unsqueeze": Case(lambda x: [x.unsqueeze(a) for a in (-1, [0, 2], [2, 0], [-1, -1])], X),
    "transpose": Case(lambda x: x.transpose([2, 0, 1]), X),
    "concat": Case(lambda x, y: paddle.concat([x, y, x], -2), X, f32((2, 3), (1, 5), (6, 3))),
    "concat_empty": Case(lambda x, y: paddle.concat([x, y]), EMPTY, f32(1, 4, 3)),
    "concat_given_axis": Case(
        lambda x, a: paddle.concat([x, x], a), i32(2, 3), given([1], "int32")
    ),
    "stack": Case(lambda x, y: [paddle.stack([x, y], axis) for axis in (0, -1)], X, X),
    "stack_negated_bytes": Case(lambda x: paddle.stack([x, -x], -1), u8(2, 3)),
    "split": Case(lambda x: (paddle.split(x, [1, -1, 1], 2), paddle.split(x, [3, 1], 1)), X),
    "split_with_num": Case(lambda x: paddle.split(x, 3, -1), X),
    "split_empty": Case(lambda x: paddle.split(x, 2, 1), EMPTY),
    "unstack": Case(lambda x: (paddle.unstack(x, 1), paddle.unbind(x + 1, -2)), X),
    "expand": Case(lambda x: x.expand([2, -1, 3, -1]), f32((2, 3), 1, 5)),
    "expand_maybe": Case(lambda x: x.expand([3, 4]), f32((1, 3), (4, 1))),
    "expand_computed": Case(lambda x, y: y.expand(paddle.shape(x)), X, boolean(4, 1)),
    "expand_as": Case(paddle.expand_as, i32(3, 1), i32(2, 3, 4)),
    "broadcast_tensors": Case(lambda *xs: paddle.broadcast_tensors(xs), f32(3, 1), f32(2, 1, 4)),
    "tile": Case(lambda x: [x.tile(n) for n in ([2], [2, 1, 3], [2, 1, 2, 1])], f32((2, 1), 1, 3)),
    "tile_given": Case(paddle.tile, i64(2, 3), given([2, 2], "int32")),
    "repeat_interleave": Case(lambda x: (x.repeat_interleave(2, 2), x.repeat_interleave(3)), X),
    "repeat_interleave_tensor": Case(
        lambda x, n: x.repeat_interleave(n, 1), X, given([2, 0, 1, 3], "int32")
    ),
    "flip": Case(lambda x: (x.flip([0]), x.flip([-1, 1])), X),
    "reverse": Case(lambda x: raw("reverse", x, [0, 2]), X, only="pir"),
    "roll": Case(lambda x: (x.roll([1, -2], [0, 2]), x.roll(5), x.roll(-9, 1)), X),
    "roll_past_a_turn": Case(lambda x: x.roll(7, 0), X),
    "roll_given": Case(lambda x, n: x.roll(n, [0, 1]), f32(3, 4), given([-4, 1], "int64")),
}
