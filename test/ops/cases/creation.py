import paddle
import paddle.nn.functional as F
from spec import Case, f32, given, i32, i64, legacy, raw

ROWS = f32((2, 3), (4, 1))


def extent(x, axis):
    return paddle.shape(x)[axis]


CASES = {
    "full": Case(lambda x: x + paddle.full([2, 3], 1.5), f32(3)),
    "full_int": Case(lambda x: x + paddle.full([2], 2**40 + 1, "int64"), i64(2)),
    "full_tensor": Case(lambda x, v: paddle.full([extent(x, 0), 2], v, "int32"), ROWS, f32(1)),
    "full_like": Case(lambda x: [paddle.full_like(x, 1, t) for t in (None, "bool", "int64")], ROWS),
    "fill": Case(lambda x: x + raw("fill", x, 2.5), ROWS, only="pir"),
    "full_batch_size_like": Case(
        lambda x: legacy(
            "fill_constant_batch_size_like",
            {"Input": x},
            shape=[2, -1],
            value=3.0,
            output_dim_idx=1,
        ),
        ROWS,
        only="legacy",
    ),
    "empty": Case(lambda x: paddle.shape(paddle.empty([extent(x, 1), 3])), ROWS, only="pir"),
    "empty_like": Case(
        lambda x: paddle.shape(raw("empty_like", x, x.dtype, paddle.CPUPlace())), ROWS, only="pir"
    ),
    "copies": Case(lambda x: (x.clone() + 1, x.detach() + 2), ROWS),
    "memcpy": Case(lambda x: x.cpu() + 1, ROWS, only="pir"),
    "memcpy_device": Case(lambda x: raw("memcpy_d2h", x, 0) + 1, ROWS, only="pir"),
    "memcpy_host": Case(lambda x: raw("memcpy_h2d", x, 1) + 1, ROWS, only="pir"),
    "assign_out": Case(lambda x: raw("assign_out_", x * 2, x * 3) + 1, ROWS, only="pir"),
    "assign_value": Case(lambda x: x + paddle.assign(given([[1, 2.5]]).draw(0, 0)), f32(2)),
    "arange_extent": Case(lambda x: paddle.arange(extent(x, 0)), ROWS),
    "arange_extent_float": Case(lambda x: paddle.arange(extent(x, 1), dtype="float32"), ROWS),
    "arange_down": Case(lambda n: paddle.arange(n, -3, -2), i64(1, low=4)),
    "arange_float": Case(lambda x: x + paddle.arange(0.5, 2.3, 0.25), f32(1)),
    "arange_tensors": Case(
        lambda *xs: paddle.arange(*xs, dtype="float32"), given([1]), given([-1]), given([-0.3])
    ),
    "linspace": Case(lambda x: paddle.linspace(-1, 2, extent(x, 1).astype("int32")), ROWS),
    "linspace_int": Case(lambda n: paddle.linspace(0, 10, n, "int32"), given([7], "int32")),
    "logspace": Case(lambda n: paddle.logspace(-1, 2, n, 3.0), given([5], "int32")),
    "meshgrid": Case(paddle.meshgrid, f32((2, 3)), f32(4), f32((1, 2))),
    "one_hot": Case(lambda x: F.one_hot(x, 10), i64((2, 3), 2)),
    "sequence_mask": Case(lambda x: (F.sequence_mask(x), F.sequence_mask(x, 4, "bool")), i32(2, 2)),
}
