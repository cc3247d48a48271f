"""Tensors on a GPU, and DLPack, by which they pass to and from other libraries without a copy."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from paddle_ir import _core
from paddle_ir._tensor import DType, Tensor, to_tensor

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DLPACK_CUDA = 2
_DEFAULT_STREAM = 1


class CUDAPlace:
    """A GPU's memory."""

    def __init__(self, device_id: int, /) -> None:
        self._id = device_id

    def get_device_id(self) -> int:
        """The GPU's number."""
        return self._id

    def __repr__(self) -> str:
        return f"Place(gpu:{self._id})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CUDAPlace) and other._id == self._id

    def __hash__(self) -> int:
        return hash((CUDAPlace, self._id))


class GpuTensor(Tensor):
    """A `paddle.Tensor` whose values are on a GPU. Reading them makes a copy on the host."""

    def __init__(self, memory: _core.gpu.Array, name: str = "") -> None:
        self._memory = memory
        self.place = CUDAPlace(memory.device())
        self.name = name

    @property
    def shape(self) -> list[int]:
        """The extents."""
        return self._memory.shape()

    @property
    def ndim(self) -> int:
        """The rank."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def dtype(self) -> DType:
        """The element type, such as `paddle.float32`."""
        return DType[self._memory.dtype()]

    def numpy(self) -> NDArray[Any]:
        """A copy of the values."""
        array = np.empty(self.shape, self.dtype.value)
        self._memory.copy_to(array)
        return array

    _array = property(numpy)

    def __dlpack__(self, *, dl_device: object = None, copy: bool | None = None, **_: Any) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a tensor on the GPU is exported as it is; numpy() makes a copy")
        return self._memory.to_dlpack()

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, self._memory.device()

    def _owned(self) -> NDArray[Any]:
        raise TypeError("a paddle.Tensor on the GPU cannot be changed; change its numpy() instead")


def is_on_gpu(data: object) -> bool:
    """Whether this is a tensor, of any library, that DLPack can take from a GPU."""
    # NumPy would raise for an array that DLPack cannot describe.
    where = None if isinstance(data, np.ndarray) else getattr(data, "__dlpack_device__", None)
    return where is not None and where()[0] == _DLPACK_CUDA


def memory_of(data: Any) -> _core.gpu.Array:
    """The memory of such a tensor. Runs wait for the default stream, so it is made ready there."""
    if isinstance(data, GpuTensor):
        return data._memory
    return _core.gpu.Array(data.__dlpack__(stream=_DEFAULT_STREAM))


def from_dlpack(data: Any, /) -> Tensor:
    """A tensor on the memory of another library's on a GPU, or a copy of one on the CPU."""
    return GpuTensor(memory_of(data)) if is_on_gpu(data) else to_tensor(np.from_dlpack(data))


def value_of(handle: _core.Handle, name: str = "") -> Tensor:
    """What a handle holds now, wherever that is. Later runs leave it as it is."""
    memory = _core.gpu.array_of(handle)
    return Tensor(handle.view(), name) if memory is None else GpuTensor(memory, name)


def usable_count() -> int:
    """The number of GPUs, or 0 if the first cannot be used for want of a driver or a library."""
    try:
        _core.gpu.capability(0)
    except RuntimeError:
        return 0
    return _core.gpu.device_count()


def device_id(device: object) -> int:
    """The number in None, 1, "gpu", "gpu:1" or CUDAPlace(1). ValueError if it is unusable."""
    if isinstance(device, CUDAPlace):
        device = device.get_device_id()
    try:
        number = int(str(device or 0).lower().removeprefix("gpu").removeprefix(":") or 0)
        _core.gpu.capability(number)
    except (RuntimeError, ValueError) as error:
        raise ValueError(f"cannot use device {device}: {error}") from None
    return number
