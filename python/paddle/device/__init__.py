"""What clients ask about devices. There is only the CPU."""

from paddle.device import cuda


def get_device() -> str:
    """The current device."""
    return "cpu"


def set_device(device: str) -> None:
    """Accept "cpu", and raise ValueError for any other."""
    if str(device).lower().partition(":")[0] != "cpu":
        raise ValueError(f"cannot use device {device}: this build of paddle-ir runs on the CPU")


def synchronize(device: object = None) -> None:
    """No effect: a run has finished when it returns."""


def is_compiled_with_cuda() -> bool:
    """False."""
    return False


def is_compiled_with_rocm() -> bool:
    """False."""
    return False


def is_compiled_with_custom_device(device_type: str) -> bool:
    """False."""
    return False
