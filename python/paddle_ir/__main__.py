"""Run a Python program with `paddle.inference` served by paddle-ir, or a command of `paddle-ir`.

usage: python -m paddle_ir script.py [argument ...]
       python -m paddle_ir -m module [argument ...]
       python -m paddle_ir {inspect,run,bench,profile,dump,diff} [-h] [argument ...]
"""

import os
import runpy
import sys

import paddle_ir


def is_script(path: str) -> bool:
    """A script wins over a command of its name, but a folder such as `dump` need not be one."""
    return os.path.exists(os.path.join(path, "__main__.py") if os.path.isdir(path) else path)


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
        case [word, *_] if not word.startswith("-") and not is_script(word):
            from paddle_ir import tools
            from paddle_ir.tools import cli

            if word not in tools.__all__:
                sys.exit(f"paddle_ir: no such script or command: {word}")
            sys.exit(cli.main())
        case [script, *arguments] if not script.startswith("-"):
            sys.argv = [script, *arguments]
            sys.path.insert(0, os.path.dirname(os.path.abspath(script)))
            paddle_ir.activate()
            runpy.run_path(script, run_name="__main__")
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
