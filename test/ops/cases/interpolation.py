import paddle
import paddle.nn.functional as F
from spec import Case, f32, f64, given, legacy

IMAGE = f32(1, 2, (3, 5), (5, 4))
SIZES = [
    {"scale_factor": [2, 3]},
    {"scale_factor": [1.7, 0.7]},
    {"scale_factor": 1.1},
    {"scale_factor": [1.1, 1.5]},
    {"size": [7, 3]},
    {"size": [1, 4]},
]


def sizes(mode, **options):
    return lambda x: [F.interpolate(x, mode=mode, **size, **options) for size in SIZES]


def doubled(x):
    height, width = paddle.shape(x)[2], paddle.shape(x)[3]
    return [F.interpolate(x, [height * 2, width * 3], mode=m) for m in ("nearest", "bilinear")]


def first_version(x):
    return [
        legacy(
            f"{method}_interp",
            {"X": x},
            interp_method=method,
            scale=1.7,
            align_corners=align,
        )
        for method in ("nearest", "bilinear")
        for align in (False, True)
    ]


def antialiased(x):
    return [
        F.interpolate(x, mode=mode, antialias=True, **size)
        for mode in ("bilinear", "bicubic")
        for size in (
            {"size": [3, 13]},
            {"scale_factor": 0.4},
            {"size": [4, 1], "align_corners": True},
        )
    ]


CASES = {
    "nearest": Case(sizes("nearest"), IMAGE),
    "nearest_late_runs": Case(lambda x: F.interpolate(x, scale_factor=[1, 41]), f32(1, 1, 1, 4)),
    "bilinear": Case(sizes("bilinear"), IMAGE),
    "bilinear_asymmetric": Case(sizes("bilinear", align_mode=1), IMAGE),
    "bilinear_corners": Case(sizes("bilinear", align_corners=True), IMAGE),
    "bicubic": Case(sizes("bicubic"), IMAGE),
    "bicubic_corners": Case(sizes("bicubic", align_corners=True), IMAGE),
    # Paddle works out the weights in single precision.
    "double": Case(sizes("bilinear"), f64(1, 1, 3, 5), tolerance=1e-6),
    "nhwc": Case(sizes("bilinear", data_format="NHWC"), f32(1, (3, 2), 4, 2)),
    "one_pixel": Case(lambda x: F.interpolate(x, [2, 3], mode="bicubic"), f32((1, 2), 2, 1, 1)),
    "linear": Case(
        lambda x: F.interpolate(x, [7], mode="linear", data_format="NCW"),
        f32(1, 2, (4, 9)),
    ),
    "lone_sample": Case(
        lambda x, y: [
            F.interpolate(x, [1], mode="linear", data_format="NCW"),
            F.interpolate(y, [1, 2, 1], mode="trilinear", data_format="NCDHW"),
        ],
        f32(1, 2, (4, 9)),
        f32(1, 1, 3, 3, 4),
        only="pir",
    ),
    "volume": Case(
        lambda x: [
            F.interpolate(x, [3, 2, 5], mode=mode, data_format="NCDHW")
            for mode in ("trilinear", "nearest")
        ],
        f32(1, 2, (2, 4), 3, 3),
    ),
    "size_from_shape": Case(doubled, IMAGE),
    "size_from_input": Case(F.interpolate, IMAGE, given([4, 7], "int32")),
    "scale_from_input": Case(
        lambda x, s: F.interpolate(x, scale_factor=s, mode="bilinear"),
        IMAGE,
        given([1.3, 2.2]),
    ),
    "first_version": Case(first_version, IMAGE, only="legacy"),
    "antialias": Case(antialiased, f32(1, 2, (11, 8), (9, 6)), only="pir"),
}
