"""The commands of `paddle-ir`, as functions. docs/cli.md describes them.

Each returns a report: a dataclass that prints as the command's table, and has `to_json()` and `ok`.
"""

from paddle_ir.tools.benchmarking import bench
from paddle_ir.tools.diffing import diff
from paddle_ir.tools.dumping import dump
from paddle_ir.tools.inspecting import inspect
from paddle_ir.tools.profiling import profile
from paddle_ir.tools.running import run

__all__ = ["bench", "diff", "dump", "inspect", "profile", "run"]
