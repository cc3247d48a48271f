"""Writes a corpus and a dictionary for each fuzzer, from the models of the op tests.

usage: seeds.py PADDLE_IR_OPT FOLDER
"""

import hashlib
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "ops"))
import stored

TARGETS = {
    ".json": ["json_program", "run"],
    ".pdmodel": ["legacy_program"],
    ".pdiparams": ["weights"],
}
# IR text is taken as loaded, as primitives, in groups and as kernels.
PASSES = ("", "decompose", "decompose,build_cinn_pass", "pd_op_to_kernel_pass")
WORD = re.compile(rb"(?:[0-9]\.)?[A-Za-z_][A-Za-z0-9_.]{1,40}")


def ir_text(opt, files, passes):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return subprocess.check_output([opt, f"--passes={passes}", Path(folder, "pir.json")])


def main(opt, folder):
    seeds = defaultdict(list)
    archives = sorted(stored.DATA.glob("*.tar.xz"))
    cases = [files for path in archives for files in stored.read_family(path).values()]
    for index, files in enumerate(cases):
        for name, content in files.items():
            for target in TARGETS.get(Path(name).suffix, ()):
                seeds[target].append(content)
        if "pir.json" in files:
            seeds["ir_text"].append(ir_text(opt, files, PASSES[index % len(PASSES)]))

    for target, contents in seeds.items():
        (folder / target).mkdir(parents=True, exist_ok=True)
        for content in contents:
            (folder / target / hashlib.sha1(content).hexdigest()).write_bytes(content)
        words = {word for content in contents for word in WORD.findall(content)} | {b"NULL"}
        (folder / f"{target}.dict").write_bytes(b"".join(b'"%s"\n' % w for w in sorted(words)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
