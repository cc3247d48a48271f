"""Every stored case gives real Paddle's outputs, in each format and on both plans."""

import io

import numpy as np
import pytest
import stored

from paddle_ir import inference

CASES = {
    f"{path.name.removesuffix('.tar.xz')}/{case}/{form}": (model, files)
    for path in sorted(stored.DATA.glob("*.tar.xz"))
    for case, files in stored.read_family(path).items()
    for form, model in stored.MODELS.items()
    if model in files
}


def load(case, folder, optimise):
    model, files = CASES[case]
    for name, content in files.items():
        (folder / name).write_bytes(content)
    arrays = dict(np.load(io.BytesIO(files["arrays.npz"])))
    return stored.create_predictor(inference, folder / model, optimise), arrays


@pytest.mark.parametrize("optimise", [False, True], ids=["reference", "optimised"])
@pytest.mark.parametrize("case", CASES)
def test_matches_paddle(case, optimise, tmp_path):
    predictor, arrays = load(case, tmp_path, optimise)
    stored.check(stored.play(predictor, arrays), arrays)
