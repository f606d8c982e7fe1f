"""The paper's plots, of our samples."""

import numpy as np
from matplotlib.figure import Figure
from methods import WATCHED, scaled


def components(data, samples, path):
    """Each method over the data, in the data's first two principal components."""
    points = scaled(data)
    centre, axes = points.mean(axis=0), np.linalg.eigh(np.cov(points.T))[1][:, [-1, -2]]
    shown = {name: hulls for name, hulls in samples.items() if "fresh" not in name}
    figure = Figure((12, 6.9), layout="constrained")
    for plot in (plots := figure.subplots(3, 5, sharex=True, sharey=True).ravel()):
        plot.set(xticks=[], yticks=[], frame_on=False)
    for plot, (name, hulls) in zip(plots, shown.items(), strict=False):
        for vectors, colour in ((data[:2000], "#c3cad1"), (hulls, "#1f66a8")):
            plot.scatter(*((scaled(vectors) - centre) @ axes).T, 2, colour, linewidths=0)
        plot.set_title(name, size=10)
    figure.savefig(path, dpi=80)


def curves(progress, scores, path):
    figure = Figure((12, 3.6), layout="constrained")
    steps, quality = figure.subplots(1, 2)
    for gamma, shares in progress.items():
        steps.plot(WATCHED * np.arange(len(shares)), 100 * shares, label=f"γ = {gamma:g}")
    steps.set(xlabel="denoising step", ylabel="feasible, %")
    final = [shares[-1] for shares in progress.values()]
    for name, values in zip(
        ("feasible", "coverage", "realism"), (final, *np.transpose(scores)), strict=True
    ):
        quality.plot(list(progress), values, "o-", label=name)
    quality.set(xlabel="γ")
    steps.legend()
    quality.legend()
    figure.savefig(path, dpi=80)
