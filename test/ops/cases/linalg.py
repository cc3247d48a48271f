import paddle
from paddle import linalg
from spec import Case, f32, f64, given

SQUARES = f64((2, 1), 3, 3)
SINGULAR = given([[[1, 2], [2, 4]], [[0, 1], [1, 0]]])
FLAGS = [(u, t, d) for u in (False, True) for t in (False, True) for d in (False, True)]


def definite(x):
    return x.matmul(x, transpose_y=True) + paddle.eye(3, dtype=x.dtype)


CASES = {
    "lu": Case(lambda x: linalg.lu(x, get_infos=True), f32(2, 4, 4)),
    "lu_oblong": Case(lambda x, y: (linalg.lu(x), linalg.lu(y)), f32(4, 2), f32(2, 4)),
    "lu_singular": Case(lambda x: linalg.lu(x, get_infos=True), SINGULAR),
    "cholesky": Case(lambda x: [linalg.cholesky(definite(x), u) for u in (False, True)], SQUARES),
    "cholesky_solve": Case(
        lambda b, a: [linalg.cholesky_solve(b, a, u) for u in (False, True)],
        f64(2, 3, 2),
        f64(3, 3),
    ),
    "triangular_solve": Case(
        lambda a, b: [linalg.triangular_solve(a, b, *f) for f in FLAGS], f64(2, 3, 3), f64(3, 1)
    ),
    "solve": Case(linalg.solve, SQUARES, f64((2, 1), 3, 2)),
    "solve_vectors": Case(
        lambda a, b: (linalg.solve(a, b), linalg.solve(a, b[0])), f64(2, 3, 3), f64(2, 3)
    ),
    "inverse": Case(linalg.inv, SQUARES),
    "det": Case(lambda x: (linalg.det(x), linalg.slogdet(x)), SQUARES),
    "det_singular": Case(lambda x: (linalg.det(x), linalg.slogdet(x)), SINGULAR),
}
