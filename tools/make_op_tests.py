"""Runs the cases in test/ops/cases under real Paddle, and stores them in test/ops/data.

    python tools/make_op_tests.py --pir PYTHON --legacy PYTHON [FAMILY...]

The two interpreters have paddlepaddle 3.3.1 and 2.6.2, which save PIR JSON and legacy files.
Expected outputs come from their predictors, with oneDNN and IR optimisation off.
"""

from __future__ import annotations

import argparse
import runpy
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

OPS = Path(__file__).resolve().parents[1] / "test" / "ops"
sys.path.insert(0, str(OPS))

import stored  # noqa: E402
from spec import Case  # noqa: E402


def save_model(case: Case, draws: list[np.ndarray], prefix: Path) -> None:
    import paddle

    main, startup = paddle.static.Program(), paddle.static.Program()
    with (
        paddle.static.program_guard(main, startup),
        paddle.static.scope_guard(paddle.static.Scope()),  # Cases reuse the names of weights.
        paddle.utils.unique_name.guard(),
    ):
        tensors, feeds = [], []
        for position, (spec, values) in enumerate(zip(case.inputs, draws, strict=True)):
            if spec.is_weight:
                fill = paddle.nn.initializer.Assign(values)
                attr = paddle.ParamAttr(name=f"w{position}", initializer=fill)
                tensors.append(paddle.static.create_parameter(values.shape, spec.dtype, attr=attr))
            else:
                feeds.append(paddle.static.data(f"x{position}", spec.declared_shape, spec.dtype))
                tensors.append(feeds[-1])
        results = paddle.utils.flatten(case.function(*tensors))
        executor = paddle.static.Executor(paddle.CPUPlace())
        executor.run(startup)
        paddle.static.save_inference_model(str(prefix), feeds, results, executor, program=main)


def export(name: str, case: Case, model: Path) -> None:
    """Saves the model, and beside it the arrays of its runs."""
    from paddle import inference

    arrays: dict[str, Any] = {"tolerance": np.array(case.tolerance)}
    for run in range(case.runs):
        seeds = (zlib.crc32(f"{name} {run} {i}".encode()) for i in range(len(case.inputs)))
        draws = [spec.draw(seed, run) for spec, seed in zip(case.inputs, seeds, strict=True)]
        arrays |= {f"{run}/in/x{i}": a for i, a in enumerate(draws) if not case.inputs[i].is_weight}
        if run == 0:
            # Legacy ops record the stack that made them, which differs between machines.
            with mock.patch("traceback.extract_stack", return_value=[]):
                save_model(case, draws, model.with_suffix(""))
    arrays |= stored.play(stored.create_predictor(inference, model, optimise=False), arrays)
    np.savez(model.with_suffix(".npz"), **arrays)


def export_family(family: str, form: str, folder: Path) -> None:
    """Runs inside a Paddle. A case that fails leaves a file that says why."""
    import paddle

    paddle.enable_static()
    for name, case in runpy.run_path(str(OPS / "cases" / f"{family}.py"))["CASES"].items():
        if case.only not in (None, form):
            continue
        model = folder / name / stored.MODELS[form]
        model.parent.mkdir(exist_ok=True)
        print("exporting", name, file=sys.stderr, flush=True)
        try:
            export(name, case, model)
        except Exception as error:
            reason = " ".join(str(error).rpartition("Error Message Summary:")[2].split())
            model.with_suffix(".error").write_text(f"{type(error).__name__}: {reason[:300]}")


def collect(folder: Path) -> stored.Files:
    """The files of one case. Its first format must have run; a second is kept if it agrees."""
    files: stored.Files = {}
    expected: stored.Arrays = {}
    for form, name in stored.MODELS.items():
        model = folder / name
        error, npz = model.with_suffix(".error"), model.with_suffix(".npz")
        if not error.exists() and not npz.exists():
            continue
        try:
            assert not error.exists(), error.read_text()
            arrays = dict(np.load(npz))
            if expected:
                stored.check({k: a for k, a in arrays.items() if "/out/" in k}, expected)
            else:
                expected, files["arrays.npz"] = arrays, npz.read_bytes()
        except AssertionError as problem:
            reason = " ".join(str(problem).split())[:320]
            print(f"  {'no' if expected else 'FAILED'} {form} file for {folder.name}: {reason}")
            return files
        for path in (model, model.with_suffix(".pdiparams")):
            if path.exists():
                files[path.name] = path.read_bytes()
    return files


def make_family(family: str, interpreters: dict[str, str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        for form, python in interpreters.items():
            command = [python, "-B", __file__, family, "--export", form, folder]
            child = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if child.returncode != 0:
                log = child.stderr.rpartition("exporting")[2]
                print(f"{family}: the {form} Paddle stopped at:{log[:2000]}")
                return False
        cases = {path.name: collect(path) for path in sorted(Path(folder).iterdir())}
    if not all(cases.values()):
        print(f"{family}: not stored")
        return False
    size = stored.write_family(family, cases).stat().st_size
    print(f"{family}: {len(cases)} cases in {size} bytes")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("families", nargs="*", metavar="FAMILY", help="default: all")
    parser.add_argument("--pir", metavar="PYTHON", default=sys.executable)
    parser.add_argument("--legacy", metavar="PYTHON")
    parser.add_argument("--export", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.export:
        export_family(args.families[0], args.export[0], Path(args.export[1]))
        return 0
    if not args.legacy:
        parser.error("--legacy is required")
    families = args.families or sorted(path.stem for path in (OPS / "cases").glob("*.py"))
    made = [make_family(family, {"pir": args.pir, "legacy": args.legacy}) for family in families]
    return int(not all(made))


if __name__ == "__main__":
    sys.exit(main())
