"""Draws the peers' figures: one panel for each figure, one row for each table."""

from pathlib import Path

from common import TABLES
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

PANELS = {
    "detector_auc": "Detector AUC (0.5 is best)",
    "membership_auc": "Membership AUC (0.5 is best)",
    "utility": "Utility (higher is better)",
    "fit_s": "Seconds to fit, or to build",
}
STYLES = {
    "understudy": ("o", "#0072b2"),
    "build": ("s", "#56b4e9"),
    "argn": ("^", "#d55e00"),
    "ctgan": ("v", "#cc79a7"),
    "cart": ("D", "#009e73"),
    "real": ("|", "#222222"),
}


def plot(means: dict[tuple[str, str], dict[str, float]], names: dict[str, str], path: Path) -> None:
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    panels = figure.subplots(1, len(PANELS), sharey=True)
    for axes, (measure, title) in zip(panels, PANELS.items(), strict=True):
        for place, (name, (marker, colour)) in enumerate(STYLES.items()):
            found = {row: means.get((table, name), {}).get(measure) for row, table in enumerate(TABLES)}
            rows = [row for row, value in found.items() if value is not None]
            heights = [row + 0.09 * (place - 2.5) for row in rows]
            axes.plot([found[row] for row in rows], heights, marker, color=colour, ms=7, label=names[name].strip("`"))
        for row in range(0, len(TABLES), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", zorder=0)
        axes.set_title(title, fontsize=11)
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.tick_params(left=False)
    panels[0].set(yticks=range(len(TABLES)), yticklabels=TABLES, ylim=(len(TABLES) - 0.5, -0.5))
    panels[1].locator_params(axis="x", nbins=4)
    panels[-1].set_xscale("log")
    panels[-1].xaxis.set_major_formatter(ScalarFormatter())
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(STYLES), frameon=False)
    figure.savefig(path, dpi=110)
