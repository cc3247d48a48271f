"""paddle-ir under the name that clients import: `paddle.inference`, and the little around it.

This is not PaddlePaddle. It runs exported models; it does not train and has no eager mode.
"""

from paddle_ir._activate import yield_to_real_paddle as _yield_to_real_paddle

if not _yield_to_real_paddle(__file__):
    from paddle._names import *  # noqa: F403
    from paddle.version import commit as __git_commit__
    from paddle.version import full_version as __version__
