"""An independent compiler and executor for exported PaddlePaddle models.

`paddle_ir.inference` is the API, which is also importable as `paddle.inference`.
"""

from paddle_ir._activate import activate
from paddle_ir._core import __version__

__all__ = ["__version__", "activate"]
