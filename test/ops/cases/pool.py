import paddle.nn.functional as F
from spec import Case, f32, given, legacy

IMAGE = f32((1, 2), 2, (7, 8), (6, 9))
VOLUME = f32(1, 2, (4, 5), 5, (3, 4))


def both(*window, **options):
    return lambda x: [
        F.max_pool2d(x, *window, **options),
        F.avg_pool2d(x, *window, **options),
        F.avg_pool2d(x, *window, exclusive=False, **options),
    ]


def adaptive(x, size):
    return [
        F.adaptive_avg_pool2d(x, size),
        F.adaptive_max_pool2d(x, size, return_mask=True),
    ]


def volumes(x):
    return [
        F.max_pool3d(x, 2, [2, 1, 2], 1),
        F.avg_pool3d(x, [3, 2, 2], 2, 1, ceil_mode=True),
        F.max_pool3d(x, 2, return_mask=True),
        F.adaptive_avg_pool3d(x, [3, 1, 2]),
        F.adaptive_max_pool3d(x, 2, return_mask=True),
    ]


def whole(x):
    return [
        legacy("pool2d", {"X": x}, pooling_type=kind, ksize=[2, 2], global_pooling=True)
        for kind in ("max", "avg")
    ]


def unpooled(x):
    values, mask = F.max_pool2d(x, 2, return_mask=True)
    return F.max_unpool2d(values, mask, 2), F.max_unpool2d(values, mask, 2, output_size=[5, 6])


CASES = {
    "plain": Case(both([3, 2], [2, 2]), IMAGE),
    "padded": Case(both(3, 2, 1), IMAGE),
    "uneven_padding": Case(both(3, 2, [0, 2, 1, 0]), IMAGE),
    "ceil_mode": Case(both(3, 2, 1, ceil_mode=True), IMAGE),
    "window_in_padding": Case(lambda x: F.max_pool2d(x, 2, 3, 1, ceil_mode=True), IMAGE),
    "overhanging_window": Case(both([3, 2], [3, 2]), f32(1, 2, 2, (4, 6))),
    "same": Case(both(3, 2, "SAME"), IMAGE),
    "nhwc": Case(both(2, 1, data_format="NHWC"), f32(1, (3, 4), 4, 2)),
    "global": Case(whole, IMAGE, only="legacy"),
    "global_adaptive": Case(
        lambda x: legacy(
            "pool2d",
            {"X": x},
            pooling_type="avg",
            ksize=[1, 1],
            global_pooling=True,
            adaptive=True,
        ),
        IMAGE,
        only="legacy",
    ),
    "adaptive_max_slides": Case(
        lambda x: legacy("pool2d", {"X": x}, pooling_type="max", ksize=[3, 2], adaptive=True),
        IMAGE,
        only="legacy",
    ),
    "adaptive": Case(lambda x: [adaptive(x, size) for size in (1, [3, 4], [9, 1])], IMAGE),
    "adaptive_dividing": Case(lambda x: adaptive(x, [2, 3]), f32((1, 2), 2, 4, 9)),
    "mask": Case(lambda x: F.max_pool2d(x, 3, 2, 1, return_mask=True), IMAGE),
    "mask_ceil": Case(lambda x: F.max_pool2d(x, 2, 2, return_mask=True, ceil_mode=True), IMAGE),
    "mask_ties": Case(
        lambda x: F.max_pool2d(x, 2, 1, return_mask=True),
        given([[[[0, 1, 1], [1, 1, 0]]]]),
    ),
    "volume": Case(volumes, VOLUME),
    "lp": Case(lambda x: [F.lp_pool2d(x, 2, 3, 2, 1), F.lp_pool2d(x, 4, 2)], IMAGE, only="pir"),
    "unpool": Case(unpooled, f32((1, 2), 2, 4, 6)),
    "unpool_volume": Case(
        lambda x: F.max_unpool3d(*F.max_pool3d(x, 2, return_mask=True), 2),
        f32(1, 2, 2, 4, 4),
    ),
}
