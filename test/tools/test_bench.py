import json
import os
from pathlib import Path

import pytest
from saved_models import ladder
from small_models import DIGITS

from paddle_ir import tools

# As much of ONNX Runtime as is used. What it prints must not be taken for a reply.
RIVAL = """
class SessionOptions: pass
def disable_telemetry_events(): print("{}")
class InferenceSession:
    def __init__(self, path, options, providers): self.body = open(path).read()
    def run(self, names, feed): return [eval(self.body, dict(feed))]
"""


@pytest.fixture
def rival(tmp_path, monkeypatch):
    Path("site").mkdir()
    Path("site/onnxruntime.py").write_text(RIVAL)
    Path("site/openvino.py").write_text("raise ModuleNotFoundError(name='openvino')")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path / 'site'}:{os.environ.get('PYTHONPATH', '')}")


def test_a_row_for_each_mode_and_thread_count(command):
    options = ["--precision", "fp32,reference", "-t", "1,1000,1001", "--seconds", "0.02"]
    rows = json.loads(command("bench", DIGITS, "-s", "7x1x8x8", "--json", *options))["rows"]
    counts = dict.fromkeys([1, rows[-1]["threads"]])
    assert rows[-1]["threads"] <= os.cpu_count()
    assert [(x["threads"], x["mode"]) for x in rows] == [
        (count, mode) for count in counts for mode in ("fp32", "reference")
    ]
    for x in rows:
        assert 0 < x["p50_ms"] <= x["p90_ms"] <= x["p99_ms"]
        assert min(x["start_ms"], x["cold_start_ms"], x["items_per_second"], x["runs"]) > 0
        assert x["peak_memory_mb"] > 10
    assert rows[0]["distance"] is None
    assert 0 < rows[1]["distance"] < 1e-4


def test_rivals_are_timed_and_checked_or_excused(command, rival):
    Path(ladder("model", 0), "inference.onnx").write_text("x / 2")
    text = command("bench", "model", "--seconds", "0.01", "--against")
    (row,) = (line.split() for line in text.splitlines() if line.startswith("onnxruntime"))
    assert (row[1], row[-1]) == ("fp32", "0.5")
    assert "paddle did not run: not installed\nopenvino did not run: not installed" in text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (None, "needs the model as ONNX"),
        ("1 / 0", "by zero"),
        ("__import__('os')._exit(9)", "died"),
    ],
)
def test_a_rival_that_fails_spoils_only_its_own_row(rival, body, message):
    if body:
        Path("other.onnx").write_text(body)
    report = tools.bench(
        ladder("model", 1), seconds=0.01, against=["onnxruntime"], onnx="other.onnx"
    )
    assert report.rows[0].runs > 0
    assert message in report.rows[1].error
