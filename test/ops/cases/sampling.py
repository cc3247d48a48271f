import paddle.nn.functional as F
from paddle.vision.ops import deform_conv2d
from spec import Case, f32, given, weight

IMAGE = f32((1, 2), 2, (3, 4), (5, 1))


def grid_samples(mode):
    return lambda x, grid: [
        F.grid_sample(x, grid, mode, padding, align)
        for padding in ("zeros", "border", "reflection")
        for align in (False, True)
    ]


def deformed(**options):
    return lambda x, offset, w, mask=None: deform_conv2d(x, offset, w, mask=mask, **options)


CASES = {
    "bilinear": Case(grid_samples("bilinear"), IMAGE, f32((1, 2), 3, (4, 2), 2, low=-3, high=3)),
    "nearest": Case(grid_samples("nearest"), IMAGE, f32((1, 2), 3, 4, 2, low=-3.1, high=3)),
    "nearest_ties": Case(
        grid_samples("nearest"),
        f32(1, 1, 1, 4),
        given([[[[x, 0] for x in (-1, -0.5, 0, 0.5, 1)]]]),
        only="pir",
    ),
    "volume": Case(grid_samples("bilinear"), f32(1, 2, (2, 3), 3, 4), f32(1, 2, 2, 3, 3)),
    "affine_grid": Case(
        lambda t: [F.affine_grid(t, [2, 1, 3, 4], align) for align in (False, True)],
        f32(2, 2, 3),
    ),
    "affine_grid_volume": Case(lambda t: F.affine_grid(t, [1, 1, 2, 3, 2], False), f32(1, 3, 4)),
    "deformable": Case(
        deformed(padding=1),
        f32((1, 2), 2, (3, 4), 4),
        f32((1, 2), 18, (3, 4), 4),
        weight(f32(3, 2, 3, 3)),
        f32((1, 2), 9, (3, 4), 4),
    ),
    "deformable_groups": Case(
        deformed(stride=[2, 1], dilation=[1, 2], groups=2, deformable_groups=3),
        f32(1, 6, 5, 6),
        f32(1, 36, 2, 2),
        weight(f32(6, 3, 2, 3)),
    ),
}
