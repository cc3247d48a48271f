import paddle
import paddle.nn.functional as F
from spec import Case, f32, f64, i64, raw, weight


def einsum(equation, *inputs):
    return Case(lambda *xs: raw("einsum", list(xs), equation)[0], *inputs, only="pir")


def transposes(x, y):
    return [paddle.matmul(x, y, a, b) for a in (False, True) for b in (False, True)]


CASES = {
    "matmul_weight": Case(paddle.matmul, f32((2, 1), (3, 5), 7), weight(f32(7, 19))),
    "matmul_broadcast": Case(paddle.matmul, f32(2, 1, 3, (4, 1)), f32(3, (4, 1), 2)),
    "matmul_transposed": Case(transposes, f32((2, 1), 3, 3), f32(3, 3)),
    "matmul_vectors": Case(lambda m, v: (m @ v, v @ m, v.matmul(v, True)), f32(2, 3, 3), f32(3)),
    "matmul_double": Case(paddle.matmul, f64(2, 3), f64(3, 2), tolerance=1e-12),
    "matmul_int": Case(paddle.matmul, i64(2, 3), i64(3, 2)),
    "matmul_empty": Case(paddle.matmul, f32((2, 0), (0, 2)), f32((0, 2), 3), only="pir"),
    "bmm": Case(paddle.bmm, f32((2, 1), 3, 4), f32((2, 1), 4, 2)),
    "mv": Case(paddle.mv, f32((2, 3), 4), f32(4)),
    "dot": Case(lambda x, y: (x.dot(y), x[0].dot(y[1])), f32(2, (4, 1)), f32(2, (4, 1))),
    "addmm": Case(lambda *xs: paddle.addmm(*xs, 0.5, -2), f32(1, 3), f32(2, 4), f32(4, 3)),
    "baddbmm": Case(
        lambda *xs: paddle.baddbmm(*xs), f32(2, 2, 3), f32(2, 2, 4), f32(2, 4, 3), only="pir"
    ),
    "linear_v2": Case(
        lambda *xs: raw("linear_v2", *xs, False), f32((2, 3), 4), f32(4, 3), f32(3), only="pir"
    ),
    "multi_dot": Case(lambda *xs: paddle.linalg.multi_dot(xs), f32(3), f32(3, 4), f32(4, 2)),
    "bilinear": Case(F.bilinear, f32((2, 3), 3), f32((2, 3), 4), f32(5, 3, 4), f32(1, 5)),
    "einsum": Case(
        lambda *xs: paddle.einsum("bqc,bchw->bqhw", *xs),
        f32((1, 2), 2, 3),
        f32((1, 2), 3, 2, (2, 3)),
    ),
    "einsum_three": Case(
        lambda *xs: paddle.einsum("ij,jk,kl", *xs), f32(2, 3), f32(3, 4), f32(4, 2)
    ),
    "einsum_ellipsis": Case(
        lambda *xs: paddle.einsum("...ij,...j->...i", *xs), f32(2, 1, 3, 4), f32(3, 4)
    ),
    "einsum_outer": einsum("i,j->ji", f32((2, 3)), f32(4)),
    "einsum_sums": einsum("ijk,lj->j", f32(2, 3, 4), f32(2, 3)),
    "einsum_diagonal": einsum("iji->ji", f32((3, 2), 2, (3, 2))),
    "einsum_broadcast": einsum("bij,bjk->bik", f32(1, 2, 3), f32(2, 3, 2)),
    "kron": Case(paddle.kron, f32((2, 1), 2), f32(2, 1, 3)),
    "cross": Case(lambda x, y: (x.cross(y), x.cross(y, -1)), f32(2, 3, 3), f32(2, 3, 3)),
}
