"""The part of the extension that only the tools use."""

from paddle_ir._core.inspect import *  # noqa: F403
