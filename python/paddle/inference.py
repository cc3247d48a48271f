"""`paddle_ir.inference`, under Paddle's name."""

from paddle_ir.inference import *  # noqa: F403
from paddle_ir.inference import __all__ as __all__
