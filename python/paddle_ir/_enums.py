"""The enums of `paddle.inference`, with Paddle's numbers."""

from enum import IntEnum


class DataType(IntEnum):
    """A tensor's element type. Paddle lacks the last three."""

    FLOAT32 = 0
    INT64 = 1
    INT32 = 2
    UINT8 = 3
    INT8 = 4
    FLOAT16 = 5
    BOOL = 6
    FLOAT64 = 7
    BFLOAT16 = 8
    COMPLEX64 = 9
    COMPLEX128 = 10
    INT16 = 11


class PlaceType(IntEnum):
    """A kind of device."""

    UNK = -1
    CPU = 0
    GPU = 1
    XPU = 2
    CUSTOM = 4


class PrecisionType(IntEnum):
    """The precision asked of a GPU or of another vendor's engine."""

    Float32 = 0
    Int8 = 1
    Half = 2
    Bfloat16 = 3
