"""Lowers every zoo model for the GPU, runs the small ones, and has ptxas assemble all the kernels.

The folder that holds the zoo's `zoo.py` must be on the path, and a driver, such as the stand-in, on
LD_LIBRARY_PATH.

usage: check_zoo.py [model ...]
"""

import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import zoo
from paddle import inference

ARCHITECTURES = "sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120".split()
PTXAS = shutil.which("ptxas") or "/usr/local/cuda/bin/ptxas"
ORDERING = Path(__file__).parents[2] / "build" / "generated" / "paddle" / "gpu" / "ordering.ptx"

# Each takes the stand-in a few seconds. Together they have every kind of layer and of control flow.
SMALL = """bert-small dlinear ecapa-tdnn fluid-detector gpt-tiny hifigan humansegv2-portrait lac
llama-tiny mobilenetv3-small patchtst ppocr-cls ppocr-cls-quant ppocrv2-rec resnet18-vd rexnet
se-resnext50 shufflenetv2 slanet-plus tinypose""".split()
ALSO_IN_HALF = "bert-small mobilenetv3-small ppocr-cls resnet18-vd".split()


def check(name, precision, cache):
    """The faults of one model, and the kernels that the cache holds afterwards."""
    config = inference.Config(*zoo.materialize(name))
    config.enable_use_gpu(100, 0, inference.PrecisionType[precision])
    config.set_optim_cache_dir(cache)
    config.set_cpu_math_library_num_threads(1)
    assert config.use_gpu()
    known = set(Path(cache).glob("code/*"))
    predictor = inference.create_predictor(config)
    faults = []
    for run in zoo.runs(name) if name in SMALL or len(sys.argv) > 1 else []:
        outputs = zoo.predict(predictor, zoo.inputs(name, run))
        if problem := zoo.compare(name, run, outputs, loose=precision != "Float32"):
            faults.append(f"{name} in {precision}, run {run}: {problem}")
    if predictor.fallback_count() > 0:
        faults.append(f"{name} in {precision}: fell back to the reference plan")
    # A file that another process is still writing has a second dot in its name.
    files = [path for path in Path(cache).glob("code/*") if path.name.count(".") == 1]
    return faults, {path.read_text().partition("//")[2] for path in files if path not in known}


def joined(kernels):
    """One module, which spares ptxas most of its time. Every kernel has the same names."""
    header, mark = "//" + kernels[0].partition(".address_size 64")[0], ".address_size 64"
    bodies = (
        re.sub(r"\b(stage|shared\d+)(?=\b|_param)", rf"\1_{number}", kernel.partition(mark)[2])
        for number, kernel in enumerate(kernels)
    )
    return header + mark + "".join(bodies)


def assemble(module, architecture):
    command = [PTXAS, f"-arch={architecture}", "--warning-as-error", module, "-o", os.devnull]
    done = subprocess.run(command, capture_output=True, text=True)
    return [f"ptxas for {architecture}: {done.stderr[:2000]}"] if done.returncode else []


def main(names):
    jobs = [(name, "Float32") for name in names]
    jobs += [(name, "Half") for name in names if name in ALSO_IN_HALF]
    faults, kernels = [], set()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        for future in [pool.submit(check, *job, folder) for job in jobs]:
            faults += future.result()[0]
            kernels |= future.result()[1]
        assert len(kernels) >= len(names)
        ordered, modules = sorted(kernels), [ORDERING]
        for start in range(0, len(ordered), 100):
            modules.append(Path(folder) / f"{start}.ptx")
            modules[-1].write_text(joined(ordered[start : start + 100]))
        pairs = zip(*itertools.product(modules, ARCHITECTURES), strict=True)
        faults += itertools.chain.from_iterable(pool.map(assemble, *pairs))
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(names)} models; ptxas took their {len(kernels)} kernels for", *ARCHITECTURES)


if __name__ == "__main__":
    main(sys.argv[1:] or zoo.names())
