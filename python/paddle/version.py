"""The version of Paddle that paddle-ir stands in for. Its own is `paddle_ir.__version__`."""

from paddle_ir import _core

full_version = _core.paddle_version
major, minor, patch = full_version.split(".")
commit = f"paddle-ir-{_core.__version__}"


def cuda() -> str:
    """The string "False", as in Paddle's CPU builds."""
    return "False"


cudnn = cuda
