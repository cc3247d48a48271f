"""The version of Paddle that paddle-ir stands in for. Its own is `paddle_ir.__version__`."""

from paddle_ir import _core, _gpu

full_version = _core.paddle_version
major, minor, patch = full_version.split(".")
commit = f"paddle-ir-{_core.__version__}"


def cuda() -> str:
    """The release that this build is for; or, where no GPU can be used, the string "False"."""
    return _core.gpu.cuda_version() if _gpu.usable_count() else "False"


def cudnn() -> str:
    """The same, for cuDNN."""
    return _core.gpu.cudnn_version() if _gpu.usable_count() else "False"
