"""The files named gpu_*.py need a GPU, real or not, so pytest runs them only if they are named."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / name) for name in ("python", "ops")]
