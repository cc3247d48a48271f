import paddle
from spec import Case, f32, f64

PAIRS = f32((2, 3), 3, 2)


def on_pairs(function):
    """Complex numbers cross the predictor's boundary as pairs of floats."""

    def wrapped(*pairs):
        results = function(*map(paddle.as_complex, pairs))
        return [paddle.as_real(z) if paddle.is_complex(z) else z for z in results]

    return wrapped


CASES = {
    "complex": Case(lambda x, y: paddle.as_real(paddle.complex(x, y)), f32((2, 3), 1), f32(3)),
    "parts": Case(on_pairs(lambda z: (z.real(), z.imag(), z.abs(), z.angle(), z.conj())), PAIRS),
    "arithmetic": Case(on_pairs(lambda a, b: (a + b, a - b, a * b, a / b)), PAIRS, f32(3, 2)),
    "functions": Case(on_pairs(lambda z: (z.exp(), z.sum(0), z.cumsum(1))), f64(2, 3, 2)),
    "matmul": Case(on_pairs(lambda a, b: [a @ b]), PAIRS, f32(3, 4, 2)),
    "angle_real": Case(paddle.angle, f32(6)),
}
