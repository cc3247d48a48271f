"""Every stored op case gives real Paddle's outputs on the GPU."""

import io

import numpy as np
import pytest
import stored

from paddle_ir import inference


@pytest.mark.parametrize("family", sorted(stored.DATA.glob("*.tar.xz")), ids=lambda p: p.name)
def test_matches_paddle(family, tmp_path, monkeypatch):
    for number, (case, files) in enumerate(stored.read_family(family).items()):
        # The cases are small, so every other one is told to use the libraries.
        monkeypatch.setenv("FLAGS_gpu_small_product", "0" if number % 2 else "")
        model = tmp_path / case / next(name for name in stored.MODELS.values() if name in files)
        model.parent.mkdir()
        for name, content in files.items():
            (model.parent / name).write_bytes(content)
        weights = model.with_suffix(".pdiparams")
        config = inference.Config(model, weights if weights.exists() else "")
        config.enable_use_gpu(100)
        arrays = dict(np.load(io.BytesIO(files["arrays.npz"])))
        try:
            stored.check(stored.play(inference.create_predictor(config), arrays), arrays)
        except (AssertionError, RuntimeError, ValueError) as error:
            raise AssertionError(case) from error
