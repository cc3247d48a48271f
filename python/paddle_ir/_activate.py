"""Makes the name `paddle.inference` ours where installing the package has not done so."""

import importlib
import importlib.util
import os
import sys

_HERE = os.path.dirname(__file__)


def activate() -> None:
    """Make `paddle.inference` this package's, for the rest of the process.

    Call it before importing a client. It is needed only beside a real PaddlePaddle, whose other
    modules stay as they are, and where `.pth` files are not read (`pip install --target`).
    """
    from paddle_ir import inference

    sys.modules["paddle.inference"] = inference
    if "paddle" not in sys.modules and importlib.util.find_spec("paddle") is None:
        sys.path.append(os.path.join(_HERE, "dropin"))
    vars(importlib.import_module("paddle"))["inference"] = inference
