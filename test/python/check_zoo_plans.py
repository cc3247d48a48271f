"""Checks that every run of every zoo model is right, and stays on the optimised plan.

The folder that holds the zoo's `zoo.py` must be on the path.
"""

import sys

import zoo
from paddle import inference


def faults(name):
    predictor = inference.create_predictor(inference.Config(*zoo.materialize(name)))
    for run in zoo.runs(name):
        before = predictor.fallback_count()
        outputs = zoo.predict(predictor, zoo.inputs(name, run))
        if problem := zoo.compare(name, run, outputs):
            yield f"{name}, run {run}: {problem}"
        if predictor.fallback_count() > before:
            yield f"{name}, run {run}: fell back to the reference plan"


if __name__ == "__main__":
    names = sys.argv[1:] or zoo.names()
    if found := [fault for name in names for fault in faults(name)]:
        sys.exit("\n".join(found))
    print(f"{len(names)} models ran on the optimised plan alone")
