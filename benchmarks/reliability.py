"""Draw how often the first move played or offered was right, against the confidence given for it.

python -m benchmarks.reliability CONFIDENCES PICTURE.png
"""

import sys

import numpy as np
from matplotlib.figure import Figure

EDGES = (0.5, 0.7, 0.85, 0.92, 0.99)


def main(source: str, picture: str) -> None:
    kinds = np.loadtxt(source, str, usecols=0)
    confidence, right = np.loadtxt(source, usecols=(1, 2), unpack=True)
    figure = Figure(figsize=(6, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect calibration")
    for kind, marker in (("typed", "o"), ("spoken", "s")):
        bins = [(kinds == kind) & (np.digitize(confidence, EDGES) == i) for i in range(len(EDGES) + 1)]
        rows = [(confidence[one].mean(), right[one].mean(), one.sum()) for one in bins if one.any()]
        said, found, count = np.array(rows).T
        error = np.sqrt(found * (1 - found) / count)
        axes.errorbar(
            said, found, error, marker=marker, capsize=3, label=f"{kind} ({count.sum():,.0f} decisions)"
        )
        print(kind, *(f"{s:.3f}: {f:.3f} of {n}" for s, f, n in rows), sep="\n  ")
    axes.set(
        xlabel="Confidence", ylabel="Share right, with its standard error", xlim=(0, 1.02), ylim=(0, 1.02)
    )
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
