from spec import Case, f32, raw

CASES = {
    "softmax_mask": Case(
        lambda x, mask: raw("fused_softmax_mask", x, mask),
        f32((1, 2), 2, 3, 4),
        f32((1, 2), 1, 3, 4),
        only="pir",
    ),
}
