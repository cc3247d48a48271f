"""`paddle.Tensor`: an array with a name, as hooks and `Predictor.run(inputs)` exchange."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Any

import numpy as np

from paddle_ir import _core

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray


class DType(enum.Enum):
    """An element type. Its value is NumPy's name for it; bfloat16 travels as uint16."""

    bool = "bool"
    uint8 = "uint8"
    int8 = "int8"
    int16 = "int16"
    int32 = "int32"
    int64 = "int64"
    float16 = "float16"
    bfloat16 = "uint16"
    float32 = "float32"
    float64 = "float64"
    complex64 = "complex64"
    complex128 = "complex128"

    def __repr__(self) -> str:
        return f"paddle.{self.name}"

    __str__ = __repr__


class CPUPlace:
    """The host's memory."""

    def __repr__(self) -> str:
        return "Place(cpu)"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CPUPlace)

    def __hash__(self) -> int:
        return hash(CPUPlace)


class Tensor:
    """Values with a name. There is no arithmetic: use `numpy()` for that."""

    place: object = CPUPlace()

    def __init__(self, array: NDArray[Any], name: str = "") -> None:
        # A read-only array is one that a predictor may hold too. It is copied before any change.
        self._array = array
        self.name = name

    @property
    def shape(self) -> list[int]:
        """The extents."""
        return list(self._array.shape)

    @property
    def ndim(self) -> int:
        """The rank."""
        return self._array.ndim

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._array.size

    @property
    def dtype(self) -> DType:
        """The element type, such as `paddle.float32`."""
        return DType(self._array.dtype.name)

    def numpy(self) -> NDArray[Any]:
        """A copy of the values."""
        return self._array.copy()

    def set_value(self, value: ArrayLike) -> None:
        """Overwrite the values in place."""
        self[...] = value

    def __setitem__(self, index: Any, value: ArrayLike) -> None:
        self._owned()[index] = value

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a paddle.Tensor cannot become an array without a copy")
        return np.array(self._array, dtype)

    def __dlpack__(self, **options: Any) -> Any:
        return self._owned().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._array.__dlpack_device__()

    def __reduce__(self) -> tuple[Any, ...]:
        return to_tensor, (self._array,), {"name": self.name}

    def __repr__(self) -> str:
        values = np.array2string(self._array, separator=", ", prefix=" " * 7)
        header = f"shape={self.shape}, dtype={self.dtype.name}, place={self.place}"
        return f"Tensor({header},\n       {values})"

    def _owned(self) -> NDArray[Any]:
        if not self._array.flags.writeable:
            self._array = _core.copy_array(self._array)
        return self._array


def to_tensor(
    data: ArrayLike | Tensor,
    dtype: DType | DTypeLike | None = None,
    place: object = None,
    stop_gradient: bool = True,
) -> Tensor:
    """A copy of the data, on the CPU. Python floats become float32, as in Paddle."""
    if dtype in (DType.bfloat16, "bfloat16"):
        raise TypeError("to_tensor cannot convert to bfloat16; pass its bits as a uint16 array")
    array = np.asarray(data, dtype.value if isinstance(dtype, DType) else dtype)
    if dtype is None and not hasattr(data, "dtype") and array.dtype.kind in "fc":
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.complex64)
    return Tensor(_core.copy_array(array))
