from spec import Case, f32, given, legacy, raw, weight

X = f32((2, 3), 3, 2)
FILTER = f32(2, 3, 2)
HALVES = given([-130, -2.5, -1.5, -0.5, 0.49999997, 0.5, 1.5, 2.5, 130])
SCALE = weight(given([1.5]))
SCALES = weight(given([1.5, 0.25, 3]))
STATE = given([2]), given([3])
SETTINGS = [(8, 0), (8, 1), (4, 1)]  # bit_length, round_type


def pir(function, *inputs):
    return Case(function, *inputs, only="pir")


def linear(op, *inputs, **attributes):
    """Legacy only: Paddle 3.3 mistakes these ops in PIR."""

    def function(x, scale):
        return legacy(op, {"X": x, "Scale": scale, "ZeroPoint": scale}, "Y", **attributes)

    return Case(function, *inputs, only="legacy")


def stored_scales(x, scales):
    out = x.block.create_var(dtype=x.dtype)
    slots = {"Out": out, "OutScale": scales}
    op = "fake_channel_wise_quantize_abs_max"
    x.block.append_op(type=op, inputs={"X": x}, outputs=slots, attrs={"quant_axis": 1})
    return out


def moving_average(op):
    return lambda x, s: [raw(op, x, s, None, None, 0.9, b, True, r)[0] for b, r in SETTINGS]


CASES = {
    "quantize_even": linear("quantize_linear", HALVES, weight(given([127])), quant_axis=-1),
    "quantize_away": linear(
        "quantize_linear", HALVES, weight(given([127])), quant_axis=-1, round_type=1
    ),
    "quantize_channels": linear("quantize_linear", X, SCALES, quant_axis=1, bit_length=4),
    "quantize_observer": linear("quantize_linear", X, SCALE, quant_axis=-1, only_observer=True),
    "dequantize": linear("dequantize_linear", X, SCALE, quant_axis=-1),
    "dequantize_channels": linear("dequantize_linear", X, SCALES, quant_axis=1),
    "abs_max": pir(lambda x: [raw("fake_quantize_abs_max", x, *s) for s in SETTINGS], X),
    "abs_max_zero": pir(lambda x: raw("fake_quantize_dequantize_abs_max", x, 8, 1), given([0, 0])),
    "abs_max_restored": pir(lambda x: raw("fake_quantize_dequantize_abs_max", x, 4, 0), X),
    "channels": Case(stored_scales, X, SCALES, only="legacy"),
    "channels_restored": pir(
        lambda x: raw("fake_channel_wise_quantize_dequantize_abs_max", x, 4, 1, 0), FILTER
    ),
    "range": pir(
        lambda x, s: raw("fake_quantize_range_abs_max", x, s, None, 10, 8, True, 1)[0], X, SCALE
    ),
    "average": pir(moving_average("fake_quantize_moving_average_abs_max"), X, SCALE),
    "average_restored": pir(
        moving_average("fake_quantize_dequantize_moving_average_abs_max"), X, SCALE
    ),
    "average_running": pir(
        lambda *xs: raw("fake_quantize_moving_average_abs_max", *xs, 0.9, 8, False, 1)[0],
        FILTER,
        given([1]),
        *STATE,
    ),
    "dequantize_max": pir(lambda x, s: raw("fake_dequantize_max_abs", x, s, 127.0), X, SCALE),
    "dequantize_bytes": pir(
        lambda x, s: raw("dequantize_abs_max", x, s, 127.0), given([-128, 5], "int8"), SCALE
    ),
    "dequantize_scales": pir(
        lambda x, *s: [
            raw("fake_channel_wise_dequantize_max_abs", x, list(s[:n]), [8, 4][:n], 1, 1)
            for n in (1, 2)
        ],
        X,
        SCALES,
        SCALE,
    ),
}
