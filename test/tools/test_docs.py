"""Every shell command and Python example in the docs is run, or is listed with what covers it."""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import hub_server
import numpy as np
import paddle
import pytest
from saved_models import BUILD
from small_models import DIGITS, ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


# What is run here. Nothing else is, since a new command might install or build something.
RUN = r"(\w+=\S+ )*(paddle-ir|build/paddle-ir-opt|python -m paddle_ir|pytest test/ops -k) "
NEEDS_A_GPU = r"paddle-ir .*\bgpu\b"

# What would take minutes, install packages or change the tree, and what covers it instead. Of these
# the tests here check only the syntax, and that the files and options exist.
COVERED = {
    r"tools/(setup|test|lint|wheel|check_install)\.sh|\.ci/run|pip (un)?install": "by .ci/run",
    r"tools/demo\.sh": ".ci/run takes its steps: the wheel, a new environment, examples/demo.py",
    r"python3 -m venv ocr|ocr/bin/python": ".ci/run runs the clients on the wheel, if it has them",
    r"cmake |ctest ": "tools/test.sh builds, and its *_installed_example tests install and link",
    r"python tools/op_gen/document\.py": "test/ops/test_records.py compares its page",
    r"python -m venv /tmp/paddle|python tools/make_op_tests": "test/ops runs the cases it wrote",
    r"tools/(fuzz|sanitize|gpu_check)\.sh|python tools/(measure_serving|chart)\.py": "run by hand",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


def commands(page):
    pending = ""
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines(keepends=True):
        pending += line
        try:
            words = shlex.split(pending, comments=True)
        except ValueError:  # A quotation goes on.
            continue
        if words:
            yield pending.strip()
        pending = ""
    assert not pending


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def shell(tmp_path):
    """Runs a command in a folder that has all that the docs suppose a reader to have."""
    links = {"examples": ROOT / "examples", "test": ROOT / "test", "build": BUILD, "model": DIGITS}
    for name, target in links.items():
        Path(name).symlink_to(target)
    shutil.copytree(DIGITS, "my/model")
    np.save("images.npy", np.zeros((2, 1, 8, 8), np.float32))
    Path("script.py").write_text("from paddle.inference import Config")
    programs = {"paddle-ir": "-m paddle_ir", "pytest": "-m pytest", "python": ""}
    Path("rivals/bin").mkdir(parents=True)
    for name, arguments in programs.items():
        program = Path("rivals/bin", name)
        program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"')
        program.chmod(0o755)
    with hub_server.serve(tmp_path / "hub") as (environment, _):
        environment["PATH"] = f"{tmp_path}/rivals/bin:{os.environ['PATH']}"
        yield functools.partial(
            subprocess.run, shell=True, env=os.environ | environment, capture_output=True, text=True
        )


def check_without_running(command):
    assert any(re.match(rf"(\w+=\S+ )*({pattern})", command) for pattern in COVERED), (
        f"add this to RUN, or say in COVERED what tests it: {command}"
    )
    subprocess.run(["bash", "-n", "-c", command], check=True)
    words = shlex.split(command, comments=True)
    files = [ROOT / word for word in words if re.match(r"(tools|test|examples|\.ci)/", word)]
    assert all(file.exists() for file in files), command
    for script in (file for file in files if file.parent.name == "tools"):
        assert all(word in script.read_text() for word in words if word.startswith("--")), command
    cmake = [ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*"), *ROOT.glob("paddle/*/CMakeLists.txt")]
    for option in re.findall(r"-D(PADDLE_\w+)", command):
        assert any(f"({option} " in file.read_text() for file in cmake), command


@pages_with("sh")
def test_commands(page, shell):
    for command in commands(page):
        if not re.match(RUN, command):
            check_without_running(command)
            continue
        result = shell(command)
        if re.match(NEEDS_A_GPU, command) and paddle.device.cuda.device_count() == 0:
            assert "needs a GPU" in result.stderr, command
        else:
            assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"


@pages_with("python")
def test_python_examples(page, shell):
    """A page's examples are one program. An indented one is an excerpt of a test."""
    examples = blocks(page, "python")
    for excerpt in (example for example in examples if example.startswith(" ")):
        assert any(excerpt in file.read_text("utf-8") for file in ROOT.glob("test/**/*.py"))
    Path("page.py").write_text("\n".join(x for x in examples if not x.startswith(" ")), "utf-8")
    result = shell("python page.py")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in titles]
