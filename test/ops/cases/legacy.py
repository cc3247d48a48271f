from spec import Case, f32, legacy

BLOCK = f32((2, 1), 3, 4)


def binary(op, x, y, **attributes):
    return Case(lambda x, y: legacy(op, {"X": x, "Y": y}, **attributes), x, y, only="legacy")


CASES = {
    "align_y": binary("elementwise_sub", BLOCK, f32(3), axis=1),
    "align_x": binary("elementwise_sub", f32(3), BLOCK, axis=1),
    "mul": binary("mul", BLOCK, f32(6, 2, 5), y_num_col_dims=2),
    "mul_rows": binary("mul", BLOCK, f32(4, 2), x_num_col_dims=2),
    "matmul": binary("matmul", BLOCK, f32(2, 4), transpose_Y=True, alpha=0.5),
}
