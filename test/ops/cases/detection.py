import paddle
from paddle.vision import ops
from spec import Case, f32, given, legacy, raw


def corners(*shape):
    return f32(*shape, 4, low=0, high=8)


def unit(*shape):
    return f32(*shape, low=0, high=1)


def ordered(points):
    """Boxes from a corner and a size."""
    low, size = paddle.split(points, 2, -1)
    return paddle.concat([low, low + size], -1)


def multiclass(*settings):
    """Each: score_threshold, nms_top_k, keep_top_k, nms_threshold, normalized, eta, background."""
    return lambda boxes, scores, counts=None: [
        raw("multiclass_nms3", ordered(boxes), scores, counts, *each) for each in settings
    ]


def first_version(boxes, scores):
    inputs = {"BBoxes": ordered(boxes), "Scores": scores}
    return [
        legacy(
            "multiclass_nms",
            inputs,
            score_threshold=threshold,
            nms_top_k=9,
            keep_top_k=5,
        )
        for threshold in (0.3, 2.0)
    ]


def matrix(boxes, scores):
    return [
        ops.matrix_nms(ordered(boxes), scores, 0.2, post, *rest, return_index=True)
        for post, *rest in [
            (0.3, -1, -1),
            (0.1, 6, 7, True, 1.5, -1, False),
            (2.0, 5, 5),
        ]
    ]


def proposals(*settings):
    def function(scores, deltas, sizes, anchors, variances):
        tensors = scores, deltas, sizes, ordered(anchors), variances
        return [ops.generate_proposals(*tensors, *each, return_rois_num=True) for each in settings]

    return function


def distribute(points, counts):
    boxes = ordered(points)
    return [ops.distribute_fpn_proposals(boxes, 1, 5, 3, 4, p, counts) for p in (False, True)]


def aligned(x, points, counts):
    return [
        ops.roi_align(x, ordered(points) - 3, counts, (2, 3), 0.75, ratio, align)
        for ratio in (-1, 2)
        for align in (False, True)
    ]


BATCH = corners((1, 2), (12, 9)), unit((1, 2), 3, (12, 9))
REGIONS = corners(5), given([2, 3], "int32")

CASES = {
    "multiclass": Case(
        multiclass(
            (0.2, -1, -1, 0.3, True, 1.0, -1),
            (0.1, 4, 5, 0.2, False, 1.0, 0),
            (0.0, 9, 20, 0.8, True, 0.5, 1),
            (2.0, 9, 9, 0.5, True, 1.0, -1),
        ),
        *BATCH,
        only="pir",
    ),
    "multiclass_many": Case(
        multiclass((0.1, 150, -1, 0.02, True, 1.0, -1)),
        corners(1, 200),
        unit(1, 12, 200),
        only="pir",
    ),
    "multiclass_own_boxes": Case(
        multiclass((0.2, -1, 4, 0.3, True, 1.0, 2)),
        corners(9, 3),
        unit(9, 3),
        given([4, 0, 5], "int32"),
        only="pir",
    ),
    "multiclass_first_version": Case(first_version, *BATCH, only="legacy"),
    "matrix": Case(matrix, *BATCH),
    "nms": Case(lambda points: ops.nms(ordered(points), 0.2), corners((20, 150))),
    "proposals": Case(
        proposals(
            (12, 5, 0.3, 0.1, 1.0, False),
            (-1, -1, 0.7, 3.0, 0.8, True),
            (9, 9, 0.5, 99.0),
        ),
        unit(2, 2, 3, 4),
        f32(2, 8, 3, 4),
        given([[9, 12], [14, 8]]),
        corners(3, 4, 2),
        unit(3, 4, 2, 4),
    ),
    "distribute": Case(distribute, corners(9), given([4, 5], "int32")),
    "roi_align": Case(aligned, f32(2, 2, (5, 7), 6), *REGIONS),
    "roi_align_wide": Case(aligned, f32(1, 67, 3, 3), corners(1), given([1], "int32")),
    "roi_align_huge_box": Case(
        lambda x, boxes, counts: ops.roi_align(x, boxes, counts, 2),
        f32(1, 1, 4, 4, low=1e3, high=1e4),
        given([[-90, -70, 200, 100]]),
        given([1], "int32"),
    ),
    "roi_pool": Case(
        lambda x, points, counts: ops.roi_pool(x, ordered(points), counts, (2, 3), 0.6),
        f32(2, 2, (5, 7), 6),
        *REGIONS,
    ),
    "psroi_pool": Case(
        lambda x, points, counts: ops.psroi_pool(x, ordered(points), counts, 2, 0.6),
        f32(2, 8, (5, 7), 6),
        *REGIONS,
    ),
}
