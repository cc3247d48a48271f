"""What all the commands share: naming a model and its inputs, errors, and the terminal."""

import contextlib
import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from saved_models import BUILD, HOSTILE, hostile, paddle_ir, save
from small_models import DIGITS, TAGS, Builder

from paddle_ir import __version__, tools


def shapes_fed(model, **arguments):
    return {x.name: x.shape for x in tools.run(model, **arguments).inputs}


def with_inputs(folder="model", dtype="float32", **dims):
    model = Builder()
    values = {f"{name}_out": model.input(name, shape, dtype) for name, shape in dims.items()}
    return save(model, folder, **values)


def test_run_gives_paddles_answers(command):
    held_out = np.load(DIGITS / "held_out.npz")
    np.save("x.npy", held_out["images"])
    np.savez("x.npz", image=held_out["images"])
    for given in ("x.npy", "image=x.npy", "x.npz"):
        assert "300x10" in command("run", DIGITS, "-i", given, "-o", "y.npy")
        np.testing.assert_allclose(np.load("y.npy"), held_out["answers"], atol=1e-5)
    command("run", DIGITS / "inference.json", "-i", "x.npy", "-m", "reference", "-o", "y.npz")
    (scores,) = np.load("y.npz").values()
    np.testing.assert_allclose(scores, held_out["answers"], atol=1e-5)


def test_outputs_may_have_any_name():
    model = Builder()
    x = model.input("x", [2])
    tools.run(save(model, "model", **{"file": x, "a/b": x, "../../up": x}), output="y.npz")
    assert list(np.load("y.npz")) == ["file", "a/b", "__/__/up"]


def test_shapes_are_guessed_from_the_rank_and_from_each_other():
    model = with_inputs(image=[-1, 3, -1, -1], ids=[-1, -1], mask=[-1, -1], one=[])
    guessed = {"image": [1, 3, 320, 320], "ids": [1, 128], "mask": [1, 128], "one": []}
    assert shapes_fed(model) == guessed
    stated = {"image": [2, 3, 320, 320], "ids": [2, 5], "mask": [2, 5], "one": []}
    for shapes in ("2x5", "ids=2,5", {"mask": (2, 5)}):
        assert shapes_fed(model, shapes=shapes) == stated
    assert shapes_fed(with_inputs("two", a=[-1], b=[-1]), shapes=["2", "3"]) == {"a": [2], "b": [3]}


def test_a_detector_is_told_the_size_of_its_image():
    model = with_inputs(im_shape=[-1, 2], image=[-1, 3, -1, -1], scale_factor=[-1, 2])
    arrays = tools.run(model, shapes="2x3x32x64").arrays
    assert arrays["im_shape_out"].tolist() == [[32, 64]] * 2
    assert arrays["scale_factor_out"].tolist() == [[1, 1]] * 2


@pytest.mark.parametrize("dtype", TAGS)
def test_data_of_any_dtype_is_made_up_alike_each_time(dtype):
    model = with_inputs(dtype=dtype, x=[4, 16], scalar=[], none=[0])
    first, second = tools.run(model), tools.run(model)
    assert first.to_json() == second.to_json()
    statistics = first.outputs["x_out"]
    assert statistics.dtype == dtype
    assert 0 <= statistics.min < statistics.mean < statistics.max <= 1
    assert tools.diff(model).ok


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run absent", "absent: no such folder or file"),
        ("run model/absent", "model/absent: no such folder or file"),
        ("run .", "the folder has no __model__"),
        ("inspect x.npy", "this is not a Paddle program"),
        ("run model -s 2xq", "'2xq' is not a shape"),
        ("run model -s z=2", "no input named 'z'; it has x (?), y (?)"),
        ("run model -s x=2x2", "input 'x' is ?, and cannot be 2x2"),
        ("run model -s 2x2", "cannot tell which input is 2x2"),
        ("run model -s 9999999999999999", "does not fit in memory"),
        ("run model -i x.npy", "cannot tell which input a file is for"),
        ("run model -i x=x.npy", "input 'y' has no data"),
        ("run model -i x=x.npy -s x=2", "both data and a shape"),
        ("run model -i x=absent.npy", "absent.npy: No such file"),
        ("run model -i x=pickle.npy", "pickle.npy: not a whole .npy"),
        ("run model -i x=short.npy", "short.npy: not a whole .npy"),
        ("run model -i double.npy -i x.npy", "input 'x' is float64, but the model expects float32"),
        ("run model -o y.npy", "several outputs"),
        ("run model -o absent/y.npz", "absent/y.npz: No such file"),
        ("run model -m fast", "no mode named 'fast'"),
        ("run model -t 0", "at least one thread"),
        ("inspect model --stage nothing", "no pass named 'nothing'; they are transfer_dtypes"),
        ("dump model --match nothing", "no op or tensor matches 'nothing'"),
        ("dump model -o model", "files that are not a dump's"),
        ("diff model -m fp32", "two modes"),
        ("diff model --tolerance nan", "the tolerance must be"),
        ("bench model --against caffe", "no rival named 'caffe'"),
        ("bench model --seconds 0", "positive number of seconds"),
    ],
)
def test_a_mistake_gets_one_message(command, arguments, message):
    with_inputs(x=[-1], y=[-1])
    np.save("x.npy", np.ones(2, np.float32))
    np.save("double.npy", np.ones(2))
    np.save("pickle.npy", np.array([{}]))
    Path("short.npy").write_bytes(Path("x.npy").read_bytes()[:-1])
    assert message in command(*arguments.split(), status=2)


def test_a_guess_that_fails_is_owned_up_to(command):
    model = Builder()
    save(model, "model", out=model.op("add", model.input("x", [1, -1]), model.input("y", [1, 3])))
    for name in ("run", "bench"):
        assert "the shape of x was a guess; give --shape" in command(name, "model", status=2)
    command("run", "model", "--shape", "x=1x3")


@pytest.mark.parametrize("name", ["run -m gpu", "bench -m fp32,gpu", "diff -m fp32,gpu-fp16"])
def test_the_cpu_never_stands_in_for_a_gpu(name):
    result = paddle_ir(*name.split(), DIGITS, CUDA_VISIBLE_DEVICES="")
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs a GPU" in result.stderr


def test_gpu_modes_on_the_stand_in():
    stand_in = BUILD / "test/gpu/stand_in"
    if not list(stand_in.glob("libcuda.so*")):
        pytest.skip("this build has no CUDA")

    def report(*arguments):
        result = paddle_ir(*arguments, DIGITS, "--json", LD_LIBRARY_PATH=str(stand_in))
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    assert max(x["distance"] for x in report("diff", "-m", "fp32,gpu-fp16")["tensors"]) > 1e-5
    profile = report("profile", "-m", "gpu", "--html", "page.html")
    assert profile["machine"] is None
    assert sum(x["name"].startswith("GPU ") for x in profile["instructions"]) > 1


@pytest.mark.parametrize("name", ["inspect", "inspect --stage source", "run", "dump", "diff"])
def test_names_from_a_model_cannot_drive_the_terminal(command, name):
    text = command(*name.split(), hostile())
    assert "onerror" in text
    assert "\x1b" not in text
    assert HOSTILE in str(json.loads(command(*name.split(), "hostile", "--json"))).replace(
        "\\x1b", "\x1b"
    )
    assert "\x1b" not in command(name.split()[0], "hostile", "-s", "z=1", status=2)


def test_an_ascii_terminal_and_a_path_that_is_not_utf8():
    folder = os.fsdecode(b"caf\xe9")
    result = paddle_ir("inspect", hostile(folder), PYTHONIOENCODING="ascii")
    assert result.returncode == 0, result.stderr
    assert "/\\xe9" in result.stdout


def test_progress_shows_on_a_terminal_and_is_erased():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "paddle_ir", "dump", DIGITS]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # That is how a terminal ends.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"] conv2d:" in shown
    assert shown.endswith(b"\r\x1b[K")


def test_a_reader_that_leaves_is_no_error():
    command = [sys.executable, "-m", "paddle_ir", "inspect", DIGITS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_python_m_still_runs_scripts_and_modules():
    assert paddle_ir("--version").stdout == f"paddle-ir {__version__}\n"
    Path("run").write_text("import sys; print('script', *sys.argv[1:])")
    assert paddle_ir("run", "x").stdout == "script x\n"
    shutil.copy("run", "module.py")
    assert paddle_ir("-m", "module", "y").stdout == "script y\n"
    Path("dump").mkdir()
    assert "relu" in paddle_ir("dump", DIGITS).stdout
    assert "no such script or command: absent.py" in paddle_ir("absent.py").stderr


def test_importing_the_api_does_not_import_the_tools():
    code = "import sys, paddle.inference; sys.exit('paddle_ir.tools' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
