import paddle
from paddle import as_complex, as_real, fft
from spec import Case, f32, f64

NORMS = ("backward", "forward", "ortho")
SIGNAL = f32((2, 1), (6, 5))
PAIRS = f32(3, 4, 2)


def framed(x):
    return paddle.signal.frame(x, 3, 2), paddle.signal.frame(x, 2, 3, 0)


def joined(x):
    return [paddle.signal.overlap_add(x, hop, axis) for hop in (2, 3) for axis in (0, -1)]


CASES = {
    "c2c": Case(
        lambda z: [as_real(f(as_complex(z), norm=n)) for f in (fft.fft, fft.ifft2) for n in NORMS],
        PAIRS,
    ),
    "r2c": Case(lambda x: [as_real(f(x)) for f in (fft.rfft, fft.ihfft, fft.fft)], SIGNAL),
    "r2c_axes": Case(lambda x: as_real(fft.rfftn(x, axes=(2, 0), norm="ortho")), f64(4, 2, 3)),
    "r2c_prime": Case(lambda x: as_real(fft.rfft(x, norm="ortho")), f32(1, (67, 1))),
    "c2r": Case(lambda z: [f(as_complex(z)) for f in (fft.irfft, fft.hfft, fft.irfft2)], PAIRS),
    "c2r_odd": Case(lambda z: fft.irfftn(as_complex(z), (4, 5), (1, 0), "forward"), PAIRS),
    "frame": Case(framed, f32(6, (7, 3))),
    "overlap_add": Case(joined, f32(2, 3, 4)),
    "stft": Case(lambda x: paddle.signal.stft(x, 8, 4).abs(), f32(1, 20)),
}
