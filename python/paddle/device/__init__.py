"""What clients ask about devices. Where a predictor runs is up to its `Config` alone."""

from paddle.device import cuda

from paddle_ir import _gpu

_chosen: str | None = None


def get_device() -> str:
    """What `set_device` was last given; before that, "gpu:0" if it can be used, or else "cpu"."""
    return _chosen or ("gpu:0" if is_compiled_with_cuda() else "cpu")


def set_device(device: str) -> None:
    """Accept "cpu" or a GPU that can be used, and raise ValueError for any other."""
    global _chosen
    is_cpu = str(device).lower().partition(":")[0] == "cpu"
    _chosen = "cpu" if is_cpu else f"gpu:{_gpu.device_id(device)}"


def synchronize(device: object = None) -> None:
    """No effect: a run has finished when it returns."""


def is_compiled_with_cuda() -> bool:
    """Whether a GPU can be used here, which is what clients take it to mean."""
    return cuda.device_count() > 0


def is_compiled_with_rocm() -> bool:
    """False."""
    return False


def is_compiled_with_custom_device(device_type: str) -> bool:
    """False."""
    return False
