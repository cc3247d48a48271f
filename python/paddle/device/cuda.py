"""What clients ask about NVIDIA GPUs. This build uses none."""


def device_count() -> int:
    """0."""
    return 0


def get_device_capability(device: object = None) -> tuple[int, int]:
    """Raises ValueError, as in Paddle's CPU builds."""
    raise ValueError("there is no GPU to describe: this build of paddle-ir has no CUDA")


def synchronize(device: object = None) -> None:
    """No effect: a run has finished when it returns."""
