"""What clients ask about NVIDIA GPUs."""

from paddle_ir import _core, _gpu


def device_count() -> int:
    """The GPUs that can be used: 0 without a recent driver, cuBLAS and cuDNN."""
    return _gpu.usable_count()


def get_device_capability(device: object = None) -> tuple[int, int]:
    """The compute capability, such as (8, 6). Raises ValueError if there is no such GPU."""
    return divmod(_core.gpu.capability(_gpu.device_id(device)), 10)


def synchronize(device: object = None) -> None:
    """No effect: a run has finished when it returns."""
