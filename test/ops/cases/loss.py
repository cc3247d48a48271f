import paddle.nn.functional as F
from spec import Case, f32, given, i64, raw

SCORES = f32((3, 2), 4)
SHARES = f32((3, 2), 4, low=0, high=1)
LABELS = given([1, 3, 0], "int64")
REDUCTIONS = ("none", "sum", "mean")


def sigmoid_loss(*arguments):
    return raw("sigmoid_cross_entropy_with_logits", *arguments)


CASES = {
    "bce": Case(lambda x, y: F.binary_cross_entropy(x, y, reduction="none"), SHARES, SHARES),
    "bce_certain": Case(F.binary_cross_entropy, given([0, 1, 0, 1]), given([0, 1, 1, 0.5])),
    "log_loss": Case(F.log_loss, f32(4, 1, low=0, high=1), f32(4, 1, low=0, high=1)),
    "huber": Case(lambda x, y: raw("huber_loss", x, y, 0.7), SCORES, SCORES, only="pir"),
    "kldiv": Case(lambda x, y: [F.kl_div(x, y, r) for r in REDUCTIONS], SCORES, SCORES),
    "kldiv_log": Case(
        lambda x, y: raw("kldiv_loss", x, y, "batchmean", True), SCORES, SCORES, only="pir"
    ),
    "sigmoid": Case(lambda x, y: F.binary_cross_entropy_with_logits(x, y), SCORES, SHARES),
    "sigmoid_weighted": Case(
        lambda *xs: sigmoid_loss(*xs, False, -100), SCORES, SHARES, SHARES, only="pir"
    ),
    "sigmoid_ignored": Case(
        lambda x, y: sigmoid_loss(x, y, None, True, 2), f32(4), given([0, 2, 1, 1]), only="pir"
    ),
    "softmax": Case(lambda x, y: F.cross_entropy(x, y, ignore_index=3), f32(3, 4), LABELS),
    "softmax_axis": Case(
        lambda x, y: F.softmax_with_cross_entropy(x, y, return_softmax=True, axis=1),
        f32(2, 4, 3),
        i64(2, 1, 3, high=4),
    ),
    "softmax_soft": Case(lambda x, y: F.cross_entropy(x, y, soft_label=True), SCORES, SHARES),
    "softmax_given": Case(
        lambda x, y: F.cross_entropy(x, y, use_softmax=False), f32(3, 4, low=0.1, high=1), LABELS
    ),
    "nll": Case(
        lambda *xs: [F.nll_loss(*xs, ignore_index=3, reduction=r) for r in REDUCTIONS],
        f32(3, 4),
        LABELS,
        f32(4, low=0.5),
    ),
    "nll_image": Case(F.nll_loss, f32(2, 3, 2, 2), i64(2, 2, 2, high=3)),
    "label_smooth": Case(lambda x, p: (F.label_smooth(x), F.label_smooth(x, p)), SHARES, f32(1, 4)),
}
