import paddle.nn.functional as F
from spec import Case, f32, given, i32, legacy

IMAGE = f32((2, 1), 4, (4, 6), (6, 4))
IMAGE_LAST = f32((2, 1), (4, 6), (6, 4), 4)
MODES = "constant", "reflect", "replicate", "circular"


def pads(amounts, data_format):
    return lambda x: [F.pad(x, amounts, mode, 1.5, data_format) for mode in MODES]


CASES = {
    "pad": Case(lambda x: F.pad(x, [1, 0, 0, 2], value=-1.0), f32((2, 3), 3)),
    "pad_int": Case(lambda x: F.pad(x, [0, 1, 2, 0], value=7.0), i32(2, 3)),
    "pad_image": Case(pads([1, 2, 3, 0], "NCHW"), IMAGE),
    "pad_image_last": Case(pads([0, 2, 1, 1], "NHWC"), IMAGE_LAST),
    "pad_volume": Case(pads([1, 0, 0, 1, 1, 1], "NCDHW"), f32(1, 2, 2, 3, (2, 3))),
    "pad_given": Case(
        lambda x, n: F.pad(x, n, "reflect", data_format="NCDHW"),
        f32(1, 1, 2, 3, 4),
        given([2, 0, 1, 1, 0, 1], "int32"),
    ),
    "pad_circular_wide": Case(lambda x: F.pad(x, [5, 4, 0, 0], "circular"), f32(1, 1, 2, 3)),
    "pixel_shuffle": Case(
        lambda x: (F.pixel_shuffle(x, 2), F.pixel_unshuffle(x, 2)), f32((2, 1), 8, 4, 6)
    ),
    "pixel_shuffle_last": Case(
        lambda x: (F.pixel_shuffle(x, 2, "NHWC"), F.pixel_unshuffle(x, 2, "NHWC")),
        f32((2, 1), 4, 6, 8),
    ),
    "channel_shuffle": Case(
        lambda x: (F.channel_shuffle(x, 2), F.channel_shuffle(x, 3, "NHWC")), f32((1, 2), 6, 2, 6)
    ),
    "shuffle_channel": Case(
        lambda x: legacy("shuffle_channel", {"X": x}, group=2), f32(1, 6, 2, 2), only="legacy"
    ),
    "temporal_shift": Case(lambda x: F.temporal_shift(x, 3, 0.3), f32((3, 6), 10, 1, 2)),
    "temporal_shift_last": Case(
        lambda x: F.temporal_shift(x, 2, data_format="NHWC"), f32(4, 1, 2, 7)
    ),
    "unfold": Case(lambda x: F.unfold(x, [2, 3], [2, 1], [1, 0, 1, 0], [1, 1]), IMAGE),
    "unfold_dilated": Case(lambda x: F.unfold(x, 2, 1, 1, 3), IMAGE),
    "unfold_wide": Case(lambda x: F.unfold(x, [1, 17], 2), f32(1, 1, 2, (21, 18))),
    "fold": Case(lambda x: F.fold(x, [4, 5], [2, 3], [2, 1], 1), f32(2, 12, 15)),
}
