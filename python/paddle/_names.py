"""What the `paddle` package itself holds."""

from paddle import amp, device, distributed, framework, inference, io, nn, utils, version, vision
from paddle.device import get_device, is_compiled_with_cuda, is_compiled_with_rocm, set_device

from paddle_ir._gpu import CUDAPlace, from_dlpack
from paddle_ir._tensor import CPUPlace, DType, Tensor, to_tensor

bool = DType.bool
uint8 = DType.uint8
int8 = DType.int8
int16 = DType.int16
int32 = DType.int32
int64 = DType.int64
float16 = DType.float16
bfloat16 = DType.bfloat16
float32 = DType.float32
float64 = DType.float64
complex64 = DType.complex64
complex128 = DType.complex128


def enable_static() -> None:
    """No effect: exported models are always static."""
