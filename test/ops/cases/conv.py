from functools import partial

import paddle.nn.functional as F
from spec import Case, f32, f64, weight

IMAGE = f32((1, 2), 4, (5, 6), (7, 4))
VOLUME = f32((1, 2), 2, (3, 4), 4, (5, 3))


def case(function, x, shape, **options):
    return Case(partial(function, **options), x, weight(f32(*shape)))


conv = partial(case, F.conv2d, IMAGE)
transposed = partial(case, F.conv2d_transpose, f32((1, 2), 4, (3, 1), (2, 4)))

CASES = {
    "plain": conv((3, 4, 3, 2), padding=1),
    "uneven_padding": conv((3, 4, 2, 3), padding=[0, 1, 2, 1], stride=[2, 1]),
    "dilated_groups": conv((6, 2, 2, 2), dilation=[3, 2], groups=2),
    "same_ignores_dilation": conv((2, 4, 3, 4), padding="SAME", stride=2, dilation=2),
    "valid": conv((2, 4, 3, 3), padding="VALID"),
    "depthwise": conv((8, 1, 3, 3), groups=4, padding=1, stride=2),
    "nhwc": case(F.conv2d, f32(1, (4, 3), 5, 2), (3, 2, 2, 2), data_format="NHWC"),
    "double": Case(F.conv2d, f64(1, 2, 4, 4), f64(2, 2, 3, 3), tolerance=1e-12),
    "one_axis": case(F.conv1d, f32(1, 2, (9, 6)), (3, 2, 3), dilation=2, padding=1),
    "volume": case(F.conv3d, VOLUME, (4, 1, 2, 3, 2), stride=[2, 1, 2], padding=1, groups=2),
    "volume_dilated": case(F.conv3d, VOLUME, (2, 2, 2, 2, 2), dilation=2),
    "up_by_kernel": transposed((4, 3, 2, 2), stride=2),
    "up_overlapping": transposed((4, 2, 4, 3), stride=2, padding=1, output_padding=[0, 1]),
    "up_with_gaps": transposed((4, 2, 2, 1), stride=[3, 2]),
    "up_dilated": transposed((4, 2, 3, 3), stride=[2, 1], dilation=2, padding=[1, 2, 3, 0]),
    "up_groups": transposed((4, 3, 3, 3), stride=[1, 2], groups=2),
    "up_depthwise": transposed((4, 1, 4, 4), stride=2, padding=1, groups=4),
    "up_same": transposed((4, 2, 3, 4), stride=2, padding="SAME"),
    "up_cropped": case(F.conv2d_transpose, IMAGE, (4, 2, 2, 2), stride=2, padding=3),
    "up_to_size": case(
        F.conv2d_transpose, f32(1, 2, 3, 3), (2, 2, 3, 3), stride=3, output_size=[11, 9]
    ),
    "up_volume": case(F.conv3d_transpose, VOLUME, (2, 2, 3, 2, 2), stride=[2, 1, 2], padding=1),
}
