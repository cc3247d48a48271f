"""Run a Python program with `paddle.inference` served by paddle-ir.

usage: python -m paddle_ir script.py [argument ...]
       python -m paddle_ir -m module [argument ...]
"""

import os
import runpy
import sys

import paddle_ir


def main() -> None:
    match sys.argv[1:]:
        case ["--version"]:
            print(f"paddle-ir {paddle_ir.__version__}")
        case ["-h" | "--help"]:
            print(__doc__)
        case ["-m", module, *arguments]:
            sys.argv = [module, *arguments]
            paddle_ir.activate()
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *arguments] if not script.startswith("-"):
            if not os.path.exists(script):
                sys.exit(f"paddle_ir: no such script: {script}")
            sys.argv = [script, *arguments]
            sys.path.insert(0, os.path.dirname(os.path.abspath(script)))
            paddle_ir.activate()
            runpy.run_path(script, run_name="__main__")
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
