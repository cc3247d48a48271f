import json
import math
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from saved_models import countdown, ladder, save
from small_models import DIGITS, Builder, floats

from paddle_ir import tools
from paddle_ir.tools.graph import Op, Port, ancestors
from paddle_ir.tools.numerics import distance
from paddle_ir.tools.search import Verdict, search


def slope_of(rung):
    return f"pd_op.leaky_relu:{3 + 4 * rung}"


@pytest.mark.parametrize("modes", ["reference,optimised", "optimised,reference", "fp32,int16"])
def test_sound_runs_agree(command, modes):
    report = json.loads(command("diff", DIGITS, "-s", "64x1x8x8", "--modes", modes, "--json"))
    assert report["first"] is None
    assert report["tensors"][-1]["op"].startswith("pd_op.fetch")
    assert "FLAGS_cpu_precision" not in os.environ


def test_the_tolerance_follows_the_precision(monkeypatch):
    exact, rough = (
        tools.diff(DIGITS).tolerance,
        tools.diff(DIGITS, modes=["fp32", "int16"]).tolerance,
    )
    assert exact < rough
    monkeypatch.setenv("FLAGS_cpu_precision", "int16")
    assert tools.diff(DIGITS).tolerance == rough
    assert tools.diff(DIGITS, modes=["reference", "fp32"]).tolerance == exact
    assert ("FLAGS_cpu_precision", "int16") in os.environ.items()


@pytest.mark.parametrize("rung", [0, 37, 99])
def test_a_fault_planted_in_one_of_400_compiled_ops_is_found_from_few_tensors(rung):
    report = tools.diff(ladder("sound", 100), ladder("faulty", 100, fault=rung))
    assert (report.first.op, report.suspects) == (slope_of(rung), [])
    assert len(report.tensors) < 60


def test_a_fault_planted_in_a_weight_is_found_at_its_layer(command):
    shutil.copytree(DIGITS, "faulty")
    weights = bytearray(Path("faulty/inference.pdiparams").read_bytes())
    weights[-4:] = np.float32(50).tobytes()  # The last weight by name is the last layer's.
    Path("faulty/inference.pdiparams").write_bytes(weights)
    matmuls = [x.op for x in tools.dump(DIGITS, match="matmul").tensors]
    assert f"first part at {matmuls[-1]}:" in command(
        "diff", DIGITS, "faulty", "-s", "9x1x8x8", status=1
    )


def test_a_fault_that_shows_only_in_a_later_iteration():
    inputs = {"start": floats(2.5), "step": floats(1), "stop": floats(-0.8)}
    first = tools.diff(countdown("sound"), countdown("faulty", slope=0.6), inputs).first
    assert (first.op, first.iteration) == ("pd_op.leaky_relu:6", 2)


def test_patterns_compare_just_those_tensors():
    report = tools.diff(ladder("sound", 5), ladder("faulty", 5, fault=2), match="leaky_relu")
    assert [x.op for x in report.tensors] == [slope_of(rung) for rung in range(5)]
    assert report.first.op == slope_of(2)


def test_two_dumps(command):
    command("dump", ladder("sound", 5), "-o", "a")
    command("dump", "sound", "-o", "b", "-m", "optimised")
    command("dump", ladder("faulty", 5, fault=3), "-o", "c")
    assert "a and b agree" in command("diff", "a", "b")
    assert f"first part at {slope_of(3)}:" in command("diff", "a", "c", status=1)
    assert tools.diff("a", "c", tolerance=0.5).ok

    command("dump", "sound", "-o", "d", "-s", "2x8")
    assert "x differs in shapes 1x8 and 2x8" in command("diff", "a", "d", status=1)
    command("dump", DIGITS, "-o", "e")
    assert "no op's result in common" in command("diff", "a", "e", status=2)
    assert "only with another dump" in command("diff", "a", "sound", status=2)
    index = Path("b/dump.json")
    index.write_text(index.read_text().replace('"file": "', '"file": "../a/'))
    assert "dump.json: this is not as" in command("diff", "a", "b", status=2)


def test_models_with_other_ops_are_refused(command):
    assert "not have the same ops" in command("diff", ladder("a", 1), ladder("b", 2), status=2)


@pytest.mark.parametrize("name", ["diff", "profile", "bench", "dump -m optimised"])
def test_plain_kernels_never_stand_in_for_compiled_code(command, name):
    model = Builder()
    save(model, "model", out=model.op("add", model.input("x", [-1]), model.input("y", [-1])))
    assert "declined this input" in command(*name.split(), "model", "-s", "0", status=2)


def test_distance():
    nan, inf = math.nan, math.inf
    assert distance(floats(1, -4, nan, inf), floats(2, -4, nan, inf)) == (0.25, "")
    assert distance(floats(0, 1e-42), floats(0, 0)) == distance(floats(), floats()) == (0, "")
    for a, b in [(nan, 1), (inf, -inf), (inf, nan)]:
        assert distance(floats(a), floats(b))[0] == distance(floats(b), floats(a))[0] == inf
    assert distance(np.array([9999, 1]), np.array([9999, 2])) == (inf, "1 of 2 elements")


def random_graph(rng, size, loop=range(0)):
    ops = []
    for i in range(size):
        reads = {max(0, i - 1 - int(rng.expovariate(0.4))) for _ in range(rng.choice([1, 1, 2]))}
        inputs = [ops[k] for k in reads if k < i]
        ops.append(Op(f"pd_op.f:{i}", i, [Port("y", "float32", [])], None, inputs, varies=True))
    for _ in range(3 if loop else 0):
        early, late = sorted(rng.sample(loop, 2))
        ops[early].inputs.append(ops[late])
    return ops


@pytest.mark.parametrize("seed", range(60))
def test_the_search_finds_the_fault_in_random_graphs_with_loops(seed):
    rng = random.Random(seed)
    loop = range(100, 200) if seed % 2 else range(0)
    ops = random_graph(rng, 2000 if seed < 4 else 300, loop)
    order = [*range(loop.start), *[*loop] * 4, *range(loop.stop, len(ops))]
    leading = ancestors(ops[-1:], across_iterations=False)
    when = rng.choice([time for time, i in enumerate(order) if ops[i] in leading])
    wrong, events = set(), []
    for time, op in enumerate(ops[i] for i in order):
        if (time >= when and op is ops[order[when]]) or wrong.intersection(op.inputs):
            wrong.add(op)
        events.append((op, op in wrong))
    runs = []

    def probe(probes, suspects):
        runs.append(probes)
        seen = [event for event in events if event[0] in probes]
        first = next(i for i, (_, differs) in enumerate(seen) if differs)
        return Verdict(seen[first][0], {op for op, _ in seen[:first]} - {seen[first][0]})

    assert search(ops[-1], set(), probe) == (ops[order[when]], [])
    assert len(runs) <= 8


def chain(size):
    ops = random_graph(random.Random(0), size)
    for i, op in enumerate(ops):
        op.inputs = ops[max(i - 1, 0) : i]
    return ops


def test_operands_that_agreed_in_another_run_are_looked_at_again():
    a, b, c, d = chain(4)
    d.inputs.append(side := chain(1)[0])
    verdicts = iter([Verdict(d, {side}), Verdict(c, set()), Verdict(c, {b})])
    assert search(d, {a, b, c}, lambda *_: next(verdicts)) == (c, [])


def test_a_fault_of_fusion_gives_the_ops_that_are_fused():
    ops = chain(200)
    fused, last = ops[120:123], ops[123]

    def probe(probes, suspects):
        if set(fused) & set(probes):
            return Verdict(None, set())
        first = min((op for op in probes if op.position >= last.position), key=ops.index)
        return Verdict(first, {op for op in probes if op.position < last.position})

    assert search(ops[-1], set(), probe) == (last, fused)
