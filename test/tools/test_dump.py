import json
import math
from pathlib import Path

import numpy as np
import pytest
from saved_models import HOSTILE, countdown, hostile, paddle_ir, save
from small_models import DIGITS, Builder, floats

from paddle_ir import tools
from paddle_ir.tools.numerics import Statistics

FROM_THREE = {"start": floats(3), "step": floats(1), "stop": floats(0)}


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_files_are_the_same_in_every_process_and_match_their_statistics(command):
    command("dump", DIGITS, "-o", "a")
    assert paddle_ir("dump", DIGITS, "-o", "b").returncode == 0
    a, b = files("a"), files("b")
    index = json.loads(a.pop("dump.json"))["tensors"]
    del b["dump.json"]
    assert a == b
    assert sorted(a) == sorted(x["file"] for x in index)
    for x in index:
        array, statistics = np.load(f"a/{x['file']}"), x["statistics"]
        assert (statistics["shape"], statistics["max"]) == (list(array.shape), array.max())
        assert statistics["std"] == pytest.approx(array.std(), rel=1e-4)
    (scores,) = tools.run(DIGITS, mode="reference").arrays.values()
    assert np.array_equal(np.load(f"a/{index[-1]['file']}"), scores)


@pytest.mark.parametrize("mode", ["reference", "optimised"])
def test_patterns_choose_by_op_or_tensor(mode):
    def ops(*patterns):
        return [x.op for x in tools.dump(DIGITS, match=patterns, mode=mode).tensors[1:]]

    relus = ops("relu")
    assert len(relus) > 1
    assert all(op.startswith("pd_op.relu:") for op in relus)
    assert ops("relu_*.out_0") == ops("pd_op.rel?:*") == relus
    assert ops(relus[1], relus[0].removeprefix("pd_op.")) == relus[:2]


@pytest.mark.parametrize("mode", ["reference", "optimised"])
def test_a_loop_has_a_file_for_each_iteration_and_one_row(mode):
    report = tools.dump(countdown("loop"), FROM_THREE, output="out", match="subtract", mode=mode)
    names = [f"0005.0_subtract_5.out_0@{i}.npy" for i in range(3)]
    assert [x.file for x in report.tensors[3:]] == names
    assert [np.load(f"out/{name}").item() for name in names] == [2, 1, 0]
    assert str(report).count("subtract:5") == 1

    tools.dump("loop", FROM_THREE, output="out", match="subtract", mode=mode, iterations=2)
    assert [name for name in sorted(files("out")) if "@" in name] == names[:2]


def test_names_from_a_model_stay_in_the_folder():
    report = tools.dump(hostile(), output="deep/out")
    assert report.tensors[-1].tensor == HOSTILE
    assert sorted(str(path) for path in Path().rglob("*.npy")) == [
        f"deep/out/{x.file}" for x in report.tensors
    ]
    assert not set("/<>$ \x1b") & set(report.tensors[-1].file)


def test_it_stops_at_the_first_infinity_or_nan(command):
    model = Builder()
    infinite = model.op("log", model.op("relu", model.input("x", [-1])))
    save(model, "model", y=model.op("tanh", model.op("subtract", infinite, infinite)))
    np.save("x.npy", floats(-1, 1, -2))
    dump = ["dump", "model", "-i", "x.npy", "-o", "out"]
    assert "Stopped" not in command(*dump)
    text = command(*dump, "--stop-at", "nonfinite", "--match", "relu", status=1)
    assert "Stopped at pd_op.log:2: log_2.out_0 has 0 NaN and 2 infinite" in text
    assert len(files("out")) == 4  # The input, the match, the culprit and the index.
    report = json.loads(command(*dump, "--stop-at", "nan", "--json", status=1))
    assert report["stopped_at"]["op"] == "pd_op.subtract:3"
    assert tools.dump("model", {"x": floats(math.nan)}, stop_at="nan").stopped_at.tensor == "x"


def test_a_run_that_fails_leaves_what_came_before():
    model = Builder()
    x = model.op("relu", model.input("x", [-1]))
    save(model, "model", out=model.op("add", x, model.input("y", [-1])))
    with pytest.raises(ValueError, match="add"):
        tools.dump("model", shapes=["2", "3"], output="out")
    assert json.loads(files("out")["dump.json"])["tensors"][-1]["op"] == "pd_op.relu:1"


def test_statistics_at_the_extremes():
    most = float(np.finfo(np.float32).max)
    x = Statistics.of(floats(most, most, -most, -most, math.nan, -math.inf))
    assert (x.min, x.max, x.mean, x.std, x.nans, x.infinities) == (-most, most, 0, most, 1, 1)
    assert Statistics.of(floats()).max is None
    assert Statistics.of(np.array(0x4040, np.uint16)).mean == 3  # bfloat16
    assert Statistics.of(np.array([-128, 0], np.int8)).mean == -64
