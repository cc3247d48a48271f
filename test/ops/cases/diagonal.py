import paddle
from spec import Case, boolean, f32, i64

MATRIX = f32((3, 5), (4, 2))
STACK = f32(2, (3, 5), 4)
OFFSETS = (0, 1, -2)

CASES = {
    "triangles": Case(
        lambda x: [f(x, k) for f in (paddle.tril, paddle.triu) for k in OFFSETS], MATRIX
    ),
    "triangles_bool": Case(lambda x: (paddle.tril(x, 9), paddle.triu(x)), boolean(2, 3, 3)),
    "eye": Case(lambda x: (x + paddle.eye(3), x + paddle.eye(2, 3)), f32(3)),
    "eye_extent": Case(lambda x: paddle.eye(paddle.shape(x)[0], 4, "int64"), MATRIX),
    "diagonal": Case(lambda x: [x.diagonal(k, 2, 1) for k in OFFSETS], STACK),
    "trace": Case(lambda x: [x.trace(k, -2, -1) for k in (0, 1, -9)], STACK),
    "diag_of_matrix": Case(lambda x: [paddle.diag(x, k) for k in OFFSETS], MATRIX),
    "diag_of_vector": Case(lambda x: [paddle.diag(x, k, 7) for k in OFFSETS], i64((2, 3))),
    "diag_embed": Case(lambda x: [paddle.diag_embed(x, k, 2, 0) for k in (1, -1)], f32(2, (3, 1))),
    "triangle_indices": Case(
        lambda x: (x + paddle.tril_indices(3, 4, -1), x + paddle.triu_indices(3, 4, 1)), i64(1)
    ),
}
