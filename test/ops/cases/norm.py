import paddle
from numpy import inf
from spec import Case, f32, legacy

BLOCK = f32((2, 3), 3, 4)
ORDERS = (0, 1, 2, 2.5, inf, -inf)

CASES = {
    "p_norm": Case(lambda x: [x.norm(p, 1) for p in ORDERS], BLOCK),
    "p_norm_all": Case(lambda x: (x.norm(), x.norm(2, keepdim=True)), BLOCK),
    "frobenius_norm": Case(lambda x: x.norm("fro", [0, 2], True), BLOCK),
    "dist": Case(lambda x, y: [paddle.dist(x, y, p) for p in ORDERS], BLOCK, f32(4)),
    "norm": Case(
        lambda x: legacy("norm", {"X": x}, "Out Norm-", axis=1, epsilon=0.1), BLOCK, only="legacy"
    ),
    "renorm": Case(lambda x: (x.renorm(1, 1, 9), x.renorm(2.5, -1, 2.5)), BLOCK),
}
