"""What a tensor holds, and how far it is from another."""

from __future__ import annotations

import dataclasses
import math

import numpy as np

from paddle_ir.tools.inputs import Array
from paddle_ir.tools.report import figure, shape_text

STATISTICS_HEADER = ["dtype", "shape", ">min", ">max", ">mean", ">std", ">NaN", ">inf"]


@dataclasses.dataclass
class Statistics:
    """The figures are of the finite elements, and of the magnitudes of complex ones."""

    dtype: str
    shape: list[int]
    min: float | None = None
    max: float | None = None
    mean: float | None = None
    std: float | None = None
    nans: int = 0
    infinities: int = 0

    @staticmethod
    def of(array: Array) -> Statistics:
        dtype = "bfloat16" if array.dtype == np.uint16 else array.dtype.name
        result = Statistics(dtype, list(array.shape))
        values = _as_numbers(array).ravel()
        if values.dtype.kind == "c":
            values = np.abs(values)
        if not (finite := np.isfinite(values)).all():
            result.nans = int(np.isnan(values).sum())
            values = values[finite]
            result.infinities = array.size - values.size - result.nans
        if values.size:
            result.min, result.max = float(values.min()), float(values.max())
            # Within [-1, 1], no sum or square overflows.
            scale = max(-result.min, result.max) or 1
            with np.errstate(all="ignore"):
                values = values / scale
                result.mean, result.std = float(values.mean()) * scale, float(values.std()) * scale
        return result

    def cells(self) -> list[object]:
        figures = map(figure, (self.min, self.max, self.mean, self.std))
        return [self.dtype, shape_text(self.shape), *figures, self.nans, self.infinities]


def distance(expected: Array, actual: Array) -> tuple[float, str]:
    """The largest difference over the largest magnitude, and what else there is to say.

    It is infinite where no tolerance could make the two alike. For integers that is any difference.
    """
    if expected.shape != actual.shape:
        return math.inf, f"shapes {shape_text(expected.shape)} and {shape_text(actual.shape)}"
    a, b = _as_numbers(expected).ravel(), _as_numbers(actual).ravel()
    if a.dtype.kind not in "fc" or b.dtype.kind not in "fc":
        count = np.count_nonzero(a != b)
        return (math.inf, f"{count} of {a.size} elements") if count else (0.0, "")
    if not (finite := np.isfinite(a) & np.isfinite(b)).all():
        if not np.array_equal(a[~finite], b[~finite], equal_nan=True):
            return math.inf, "NaN or infinity in other places"
        a, b = a[finite], b[finite]
    with np.errstate(over="ignore"):
        difference = float(np.abs(a - b).max(initial=0))
    if difference < np.finfo(np.float32).tiny:  # Compiled code flushes denormals.
        return 0.0, ""
    return difference / float(max(np.abs(a).max(), np.abs(b).max())), ""


def _as_numbers(array: Array) -> Array:
    """NumPy has no bfloat16, so its bits travel as uint16."""
    if array.dtype == np.uint16:
        return (np.atleast_1d(array).astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float32) if array.dtype == np.float16 else array
