"""Load an exported model and run it. The names are those of `paddle.inference`.

predictor = create_predictor(Config("inference.json", "inference.pdiparams"))
predictor.get_input_handle("x").copy_from_cpu(images)
predictor.run()
scores = predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
"""

from collections.abc import Iterable
from typing import NoReturn

from paddle_ir import _core
from paddle_ir._config import Config
from paddle_ir._enums import DataType, PlaceType, PrecisionType
from paddle_ir._inert import refuse
from paddle_ir._predictor import HookHandle, Predictor, PredictorPool, Tensor

__all__ = [
    "Config",
    "DataType",
    "HookHandle",
    "InternalUtils",
    "PlaceType",
    "PrecisionType",
    "Predictor",
    "PredictorPool",
    "Tensor",
    "XpuConfig",
    "convert_to_mixed_precision",
    "create_predictor",
    "get_num_bytes_of_data_type",
    "get_trt_compile_version",
    "get_trt_runtime_version",
    "get_version",
]


def create_predictor(config: Config, /) -> Predictor:
    """Load and compile the model."""
    return Predictor(config)


def get_version() -> str:
    """The version of Paddle that this stands in for, and then its own."""
    return _core.version_text()


def get_num_bytes_of_data_type(dtype: DataType, /) -> int:
    """The size of one element."""
    return _core.size_of(DataType(dtype).name.lower())


def get_trt_compile_version() -> tuple[int, int, int]:
    """Zeros: TensorRT is never used."""
    return 0, 0, 0


get_trt_runtime_version = get_trt_compile_version


def convert_to_mixed_precision(*args: object, **kwargs: object) -> NoReturn:
    """Raises RuntimeError."""
    refuse("convert_to_mixed_precision", "rewriting model files")


class XpuConfig:
    """Raises RuntimeError."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        refuse("XpuConfig", "XPU")


class InternalUtils:
    """Options of TensorRT, which are accepted without effect."""

    @staticmethod
    def disable_tensorrt_half_ops(config: Config, ops: Iterable[str], /) -> None:
        """No effect."""

    @staticmethod
    def set_transformer_posid(config: Config, name: str, /) -> None:
        """No effect."""

    @staticmethod
    def set_transformer_maskid(config: Config, name: str, /) -> None:
        """No effect."""
