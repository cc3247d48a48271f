from paddle.vision import ops
from spec import Case, f32, given, i32, legacy

VARIANCES = [0.1, 0.1, 0.2, 0.2]
PRIORS = given([[0, 1, 4, 6], [2, 2, 3, 9], [-1, 0, 8, 2]])


def priors(x, image):
    return [
        ops.prior_box(x, image, [2.0, 5.0], [4.0, 7.0], [2.0, 0.5, 3.0], flip=True, clip=True),
        ops.prior_box(x, image, [2.0], [4.0], [2.0], min_max_aspect_ratios_order=True),
        ops.prior_box(x, image, [3.0], steps=[4.0, 5.0], offset=0.25),
    ]


def dense_priors(x, image):
    common = {"densities": [3, 1], "fixed_sizes": [4.0, 9.0], "variances": VARIANCES}
    return [
        legacy("density_prior_box", {"Input": x, "Image": image}, "Boxes Variances", **common, **o)
        for o in (
            {"fixed_ratios": [1.0, 2.0], "clip": False},
            {"fixed_ratios": [0.5], "step_w": 9.0, "step_h": 14.0, "offset": 0.25},
            {"fixed_ratios": [1.0], "flatten_to_2d": True},
        )
    ]


def anchors(x):
    sizes = {"anchor_sizes": [32.0, 50.0], "aspect_ratios": [0.5, 1.0, 2.0], "stride": [16.0, 8.0]}
    return legacy(
        "anchor_generator", {"Input": x}, "Anchors Variances", variances=VARIANCES, **sizes
    )


def coded(code_type, **options):
    return lambda prior, spread, target: [
        ops.box_coder(prior, spread, target, code_type, True, **options),
        ops.box_coder(prior, [0.1, 0.1, 0.2, 0.2], target, code_type, False, **options),
    ]


def yolo(**options):
    return lambda x, size: ops.yolo_box(x, size, [3, 5, 9, 4], 2, 0.4, 8, **options)


SPREAD = f32(3, 4, low=0.1, high=1)
SIZES = i32((1, 2), 2, low=10, high=40)

CASES = {
    "prior_box": Case(priors, f32(1, 1, (2, 3), (3, 1)), f32(1, 1, (8, 9), (12, 5))),
    "encode": Case(
        coded("encode_center_size"), PRIORS, SPREAD, given([[1, 1, 3, 4], [0, 2, 9, 3]])
    ),
    "decode": Case(coded("decode_center_size"), PRIORS, SPREAD, f32((2, 1), 3, 4)),
    "decode_by_row": Case(coded("decode_center_size", axis=1), PRIORS, SPREAD, f32(3, 2, 4)),
    "yolo": Case(yolo(), f32((1, 2), 14, (2, 3), (3, 2)), SIZES),
    "yolo_unclipped": Case(yolo(clip_bbox=False, scale_x_y=1.2), f32((1, 2), 14, 2, 3), SIZES),
    "yolo_iou": Case(yolo(iou_aware=True, iou_aware_factor=0.3), f32((1, 2), 16, 2, 3), SIZES),
    "density_prior_box": Case(
        dense_priors, f32(1, 1, (2, 3), (3, 1)), f32(1, 1, (15, 9), (22, 5)), only="legacy"
    ),
    "anchor_generator": Case(anchors, f32(1, 1, (2, 3), (3, 1)), only="legacy"),
}
