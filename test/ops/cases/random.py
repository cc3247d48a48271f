"""A seeded draw is Paddle's own. Of the others, the cases keep only what chance cannot change."""

import paddle
import paddle.nn.functional as F
from spec import Case, f32, given, raw

ROWS = f32((2, 3), 5)
MODES = ("upscale_in_train", "downscale_in_infer")


def spread(x):
    return x.min(), x.max()


CASES = {
    "dropout": Case(lambda x: [F.dropout(x, 0.3, training=False, mode=m) for m in MODES], ROWS),
    "dropout_training": Case(
        lambda x: raw("dropout", x, None, 0.3, False, MODES[0], 5, True), ROWS, only="pir"
    ),
    "rrelu": Case(lambda x: F.rrelu(x, 0.1, 0.4, training=False), ROWS),
    "uniform": Case(lambda x: paddle.uniform(paddle.shape(x), min=-1.0, max=3.0, seed=7), ROWS),
    "gaussian": Case(lambda x: x + paddle.tensor.random.gaussian([5], 1.0, 2.0, seed=7), ROWS),
    "randint": Case(lambda x: spread(paddle.randint(-2, 3, [1000]) + x), given([0], "int64")),
    "fresh": Case(lambda x: [x * paddle.rand([8]) for _ in range(2)], given([0]), only="pir"),
    "bernoulli": Case(paddle.bernoulli, given([0, 1, 1, 0])),
    "multinomial": Case(
        lambda x: (x.multinomial(), x.multinomial(3, True)), given([[0, 2, 0], [0, 0, 0.5]])
    ),
    "multinomial_distinct": Case(lambda x: x.multinomial(2).sum(), given([1, 0, 0, 3])),
    "gumbel_softmax": Case(
        lambda x: (F.gumbel_softmax(x, 0.5), F.gumbel_softmax(x, hard=True, axis=0)),
        given([[0, 99, -99], [99, -99, 0]]),
    ),
    "randperm": Case(lambda x: x + paddle.randperm(5).sort().astype("float32"), given([1])),
}
