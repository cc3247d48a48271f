"""The `paddle-ir` command. Each option is the argument of that name of a function."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

import paddle_ir
from paddle_ir import tools
from paddle_ir.tools.engines import RIVALS
from paddle_ir.tools.job import MODES
from paddle_ir.tools.report import Report, printable_lines

FOUND_A_FAULT, FAILED, INTERRUPTED = 1, 2, 130

MODEL_HELP = "a folder, a .json or .pdmodel file, or a Hugging Face id"
MODES_HELP = "modes:\n" + "\n".join(f"  {name:11}{mode.help}" for name, mode in MODES.items())
STATUS_HELP = """exit status:
  0  all is well
  1  the command found what it looks for: an unsupported op, a NaN or a difference
  2  it failed"""


def words(text: str) -> list[str]:
    return text.split(",")


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def counts(text: str) -> list[int]:
    return [count(word) for word in words(text)]


def make_parser() -> argparse.ArgumentParser:
    # An option that is not given is left out, so that the function's own default holds.
    style: dict[str, Any] = {
        "argument_default": argparse.SUPPRESS,
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }
    about = "Run, time and look inside an exported PaddlePaddle model."
    parser = argparse.ArgumentParser("paddle-ir", description=about, epilog=STATUS_HELP, **style)
    parser.add_argument("--version", action="version", version=f"paddle-ir {paddle_ir.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Callable[..., Report], summary: str) -> Callable[..., object]:
        runs = function is not tools.inspect
        epilog = MODES_HELP if runs else None
        sub = commands.add_parser(
            function.__name__, help=summary, description=summary, epilog=epilog, **style
        )
        sub.set_defaults(function=function)
        add = sub.add_argument
        add("model", metavar="MODEL", help=MODEL_HELP)
        add("--json", action="store_true", help="print JSON instead of tables")
        add("-s", "--shape", dest="shapes", action="append", metavar="[NAME=]1x3x64x64",
            help="an input's shape" + ", for random data" * runs)  # fmt: skip
        if runs:
            add("-i", "--input", dest="inputs", action="append", metavar="[NAME=]FILE",
                help="an input's .npy file, or an .npz file of several")  # fmt: skip
        if runs and function is not tools.bench:
            add("-t", "--threads", type=count, metavar="N", help="default: the cores, up to 8")
        return add

    add = command(tools.inspect, "List a model's inputs, outputs and ops, and any that we lack")
    add("--stage", metavar="PASS", help="print only the IR, after this pass or as its 'source'")
    add("--why", action="store_true", help="give the reason for each op that is not fused")

    add = command(tools.run, "Run a model, and write its outputs")
    add("-m", "--mode", help="default: optimised")
    add("-o", "--output", metavar="FILE", help="an .npz file, or .npy for a single output")

    add = command(tools.bench, "Measure latency, throughput, start-up time and memory")
    add("-t", "--threads", type=counts, metavar="N,...", help="default: the cores, up to 8")
    add("-m", "--modes", "--precision", type=words, metavar="MODE,...", help="such as fp32,int16")
    add("--seconds", type=float, metavar="S", help="of timing for each row; default: 2")
    add("--against", nargs="?", type=words, const=list(RIVALS), metavar="ENGINE,...",
        help=f"add rivals; default: {','.join(RIVALS)}")  # fmt: skip
    add("--rivals-python", metavar="PYTHON", help="the interpreter that has them installed")
    add("--onnx", metavar="FILE", help="the model as ONNX; default: the one beside the program")

    add = command(tools.profile, "Show where a run's time goes")
    add("-m", "--mode", help="default: optimised")
    add("--top", type=count, metavar="N", help="list the N slowest, or with 0 all; default: 25")
    add("--html", metavar="FILE", help="write a page with the graph, a timeline and a roofline")
    add("--trace", metavar="FILE", help="write a JSON trace for Perfetto")

    add = command(tools.dump, "Give every tensor's statistics, and save the tensors")
    add("-m", "--mode", help="default: reference")
    add("-o", "--output", metavar="FOLDER", help="where to write the .npy files")
    add("--match", action="append", metavar="GLOB", help="only these tensors or ops")
    add("--iterations", type=count, metavar="N", help="only the first N values of those in loops")
    add("--stop-at", choices=["nan", "nonfinite"], help="stop at the first op that gives one")

    add = command(tools.diff, "Compare two runs, and name the first op where they part")
    add("other", nargs="?", metavar="OTHER", help="a model with the same ops; or both are dumps")
    add("-m", "--modes", type=words, metavar="A,B", help="default: reference,optimised")
    add("--tolerance", type=float, metavar="X", help="of the largest magnitude in a tensor")
    add("--match", action="append", metavar="GLOB", help="compare just these, and do not search")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(make_parser().parse_args(arguments or sys.argv[1:] or ["--help"]))
    function, as_json = options.pop("function"), options.pop("json", False)
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        report: Report = function(**options)
        text = report.to_json() if as_json else str(report)
        encoding = sys.stdout.encoding
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except (OSError, RuntimeError, ValueError, MemoryError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename is not None:
            message = f"{error.filename}: {error.strerror}"
        print(f"paddle-ir: {printable_lines(message)}", file=sys.stderr)
        return FAILED
    return 0 if report.ok else FOUND_A_FAULT
