"""The wheel in dist/, installed as users install it. tools/check_install.sh runs these."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Each program starts with this. It is given the example model's folder.
DIGITS = """
import sys
import numpy as np

def make_config():
    from paddle.inference import Config
    return Config(f"{sys.argv[1]}/inference.json", f"{sys.argv[1]}/inference.pdiparams")

def make_predictor():
    from paddle.inference import create_predictor
    return create_predictor(make_config())

def check(predictor, folder=sys.argv[-1]):
    held_out = np.load(f"{folder}/held_out.npz")
    predictor.get_input_handle("image").copy_from_cpu(held_out["images"])
    predictor.run()
    got = predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
    np.testing.assert_allclose(got, held_out["answers"], atol=1e-5)
    return "ours" if type(predictor).__module__.startswith("paddle_ir") else "theirs"
"""
PLAIN = "print(check(make_predictor()))"
ACTIVATED = f"import paddle_ir; paddle_ir.activate(); {PLAIN}"


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stdout.strip()


class Environment:
    """A new virtual environment, whose folder is also where its programs run."""

    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "venv/bin"
        output(sys.executable, "-m", "venv", "--without-pip", folder / "venv")

    def pip(self, *arguments):
        output(sys.executable, "-m", "pip", "--python", self.bin / "python", *arguments)

    def install(self, *arguments):
        self.pip("install", "--no-compile", *arguments)

    def write(self, code):
        (self.folder / "program.py").write_text(DIGITS + code)
        return "program.py"

    def call(self, *command, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        inherited["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=self.folder)  # So that it must compile.
        return output(*command, cwd=self.folder, env=inherited | variables)

    def run(self, code, *options, **variables):
        program = self.write(code), ROOT / "examples/digits"
        return self.call(self.bin / "python", *options, *program, **variables)

    def files(self):
        paths = (self.folder / "venv/lib").rglob("*")
        return {p: p.stat().st_mtime_ns for p in paths if p.is_file() and p.suffix != ".pyc"}


@pytest.fixture(scope="module")
def wheel():
    (path,) = (ROOT / "dist").glob("*.whl")
    return path


@pytest.fixture
def env(tmp_path):
    yield Environment(tmp_path)
    shutil.rmtree(tmp_path)  # Some take gigabytes.


def test_the_wheel_is_small_and_keeps_to_itself(wheel, tmp_path):
    assert wheel.stat().st_size < 25e6
    assert "manylinux" in wheel.name  # tools/wheel.sh allows no tag above glibc 2.35.
    with zipfile.ZipFile(wheel) as archive:
        assert all(name.startswith("paddle_ir") for name in archive.namelist())
        archive.extractall(tmp_path)
    libraries = tmp_path.glob("paddle_ir/*.so")
    exported = [output("nm", "--dynamic", "--defined-only", "--just-symbols", x) for x in libraries]
    assert sorted(exported) == ["PaddleIrGenerator", "PyInit__core"]


def test_alone(wheel, env):
    env.install(wheel)
    installed = sorted(path.name.split("-")[0] for path in env.folder.rglob("*.dist-info"))
    assert installed == ["numpy", "paddle_ir"]
    assert env.run(PLAIN) == "ours"
    env.call(env.bin / "paddle-ir", "profile", ROOT / "examples/digits", "--html", "profile.html")
    assert "conv2d" in (env.folder / "profile.html").read_text()


def test_in_a_target_folder(wheel, env):
    env.install("--target", env.folder / "packages", wheel)
    assert env.run(ACTIVATED, PYTHONPATH="packages") == "ours"
    assert env.run(PLAIN, "-m", "paddle_ir", PYTHONPATH="packages") == "ours"


def test_beside_real_paddle(wheel, env):
    real = "paddlepaddle==3.3.1"
    env.install(real, "setuptools")  # Paddle imports it without declaring it.
    before = env.files()
    env.install(wheel)
    assert env.run(PLAIN) == "theirs"
    eager = "import paddle; print(int(paddle.ones([2]).sum()))"
    assert env.run(f"{ACTIVATED}; {eager}").split() == ["ours", "2"]
    assert env.run(PLAIN, "-m", "paddle_ir") == "ours"

    env.pip("uninstall", "--yes", "paddle-ir")
    assert env.files() == before
    env.install(wheel)
    env.pip("uninstall", "--yes", "paddlepaddle")
    assert env.run(PLAIN) == "ours"


@pytest.mark.parametrize("in_target", [False, True])
def test_frozen_by_pyinstaller(wheel, env, in_target):
    env.install("pyinstaller")
    env.install(*["--target", env.folder / "packages"] * in_target, wheel)
    program = env.write(ACTIVATED if in_target else PLAIN)
    env.call(env.bin / "pyinstaller", program, PYTHONPATH="packages")
    shutil.rmtree(env.folder / "venv")
    shutil.rmtree(env.folder / "packages", ignore_errors=True)
    assert env.call("dist/program/program", ROOT / "examples/digits") == "ours"


def test_sent_to_dask_workers(wheel, env):
    env.install(wheel, "distributed")
    code = """
if __name__ == "__main__":
    from distributed import Client, LocalCluster
    from paddle.inference import create_predictor

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        print(client.submit(check, make_predictor()).result())
        print(client.submit(lambda config: check(create_predictor(config)), make_config()).result())
"""
    assert env.run(code).split() == ["ours", "ours"]


def test_the_ray_example(wheel, env):
    env.install(wheel, "ray[data]", "rapidocr-paddle")
    texts = {"a.png": "Invoice 2048", "b é.jpg": "Hello world", "blank.png": ""}
    (env.folder / "pages").mkdir()
    (env.folder / "pages/notes.txt").write_text("This is no image.")
    env.run(f"""
from PIL import Image, ImageDraw

for name, text in {texts}.items():
    image = Image.new("RGB", (400, 200), "white")
    ImageDraw.Draw(image).text((40, 70), text, "black", font_size=40)
    image.save(f"pages/{{name}}")
""")
    example = ROOT / "examples/ray_batch_ocr.py"
    lines = env.call(env.bin / "python", example, "pages", RAY_ADDRESS="local").splitlines()
    read = {Path(row["path"]).name: row["text"].replace(" ", "") for row in map(json.loads, lines)}
    assert read == {name: text.replace(" ", "") for name, text in texts.items()}


@pytest.mark.slow
def test_in_one_process_with_torch(wheel, env):
    env.install(wheel, "torch")
    # Both bring glog, a thread pool and, with Triton, an LLVM.
    work = """
import triton._C.libtriton
for _ in range(3):
    assert torch.nn.functional.conv2d(torch.ones(8, 8, 32, 32), torch.ones(8, 8, 3, 3)).mean() == 72
    name = check(make_predictor())
print(name)
"""
    for imports in ("torch, paddle", "paddle, torch"):
        assert env.run(f"import {imports}{work}") == "ours"


@pytest.mark.slow
def test_built_by_pip_from_git(env, monkeypatch):
    """With the system's compiler, which is GCC."""
    for name in ("CC", "CXX", "LDFLAGS", "CMAKE_GENERATOR"):
        monkeypatch.delenv(name, raising=False)
    env.install(f"git+{ROOT.as_uri()}")
    assert env.run(PLAIN) == "ours"
