import paddle
from spec import Case, f32, raw

CASES = {
    "shape": Case(lambda x: (paddle.shape(x).astype("int64"), paddle.numel(x)), f32((2, 3), 4)),
    "shape32": Case(lambda x: raw("shape", x), f32((2, 3), 4), only="pir"),
    "is_empty": Case(lambda x: raw("is_empty", x), f32((2, 0), 4), only="pir"),
}
