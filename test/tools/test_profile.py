import collections
import itertools
import json
from pathlib import Path

import pytest
from saved_models import countdown
from small_models import DIGITS, floats

from paddle_ir import tools


def test_instructions_have_their_work_and_their_source_ops(command):
    report = json.loads(command("profile", DIGITS, "-s", "1x1x8x8", "--json"))
    rows, machine = report["instructions"], report["machine"]
    labels = {x.op for x in tools.dump(DIGITS).tensors}
    assert all(x["calls"] == 1 and x["ms"] > 0 and labels.issuperset(x["sources"]) for x in rows)
    (last,) = (x for x in rows if x["name"].startswith("matmul") and x["shape"][-1] == 10)
    assert last["flops"] == 2 * 10 * int(last["name"].split()[1].split("->")[0])
    least_ms = max(last["flops"] / machine["gflops"], last["bytes"] / machine["cache_gbs"]) / 1e6
    assert last["peak_share"] == pytest.approx(least_ms / last["ms"])
    assert f"{len(rows) - 2} instructions, of" in command("profile", DIGITS, "--top", "2")


@pytest.mark.parametrize("mode", ["optimised", "reference"])
def test_ops_in_a_loop_have_the_ids_that_hooks_give(monkeypatch, mode):
    monkeypatch.setenv("FLAGS_deny_cinn_ops", "subtract")
    inputs = {"start": floats(3), "step": floats(1), "stop": floats(0)}
    report = tools.profile(countdown("loop"), inputs, mode=mode)
    calls = {label: x.calls for x in report.instructions for label in x.sources}
    assert calls["pd_op.subtract:5"] == calls["pd_op.leaky_relu:6"] == 3
    assert calls["pd_op.exp:10"] == 1


def test_the_trace_has_every_instruction_and_no_overlap_on_a_thread():
    report = tools.profile(DIGITS, shapes="512x1x8x8", trace="trace.json")
    events = [
        x for x in json.loads(Path("trace.json").read_text())["traceEvents"] if x["ph"] == "X"
    ]
    assert {x["name"] for x in events} == {x.name for x in report.instructions}
    threads = collections.defaultdict(list)
    for x in events:
        threads[x["tid"]].append(x)
    assert set(threads) <= set(range(1, report.threads + 1))
    for spans in threads.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-6 for a, b in itertools.pairwise(spans))
