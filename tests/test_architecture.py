"""Imports run one way, and what the panels will call needs only numpy."""

import ast
import subprocess
import sys
from pathlib import Path

from shipgen_core import COLUMN

CORE = Path(__file__).resolve().parents[1] / "shipgen_core"
LAYERS = (
    *("errors", "notes", "jobs", "options", "archives", "atomic", "locks"),
    *("cluster", "batches"),
    *("geometry", "forms", "analysis", "reconstruct", "learn.diffusion", "learn.gan", "design"),
    *("report", "files", "learn.train", "learn.improve", "__init__", "cli", "__main__"),
)


def layer(parts):
    name = ".".join(parts) + "."
    return next((n for n, layer in enumerate(LAYERS) if name.startswith(f"{layer}.")), None)


def test_imports_run_towards_the_geometry():
    for path in CORE.rglob("*.py"):
        parts = path.relative_to(CORE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                target = (*parts[: -node.level], *(node.module or "").split("."))
                target = target if target != ("",) else ("__init__",)
                assert layer(target) <= layer(parts), f"{path} imports {'.'.join(target)}"


def test_only_the_form_knows_the_columns_of_ship_d():
    """Others may read its table of names and ranges, but pick no column by name or by place."""
    private = {"COLUMN", "BITS", "BULBS", "CURVES", "INDEX", "Form"}
    packages = ("shipgen_core", "addon", "blender_addon", "freecad_workbench")
    for path in (path for name in packages for path in (CORE.parent / name).rglob("*.py")):
        if path.parent == CORE / "forms" / "shipd":
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and "shipd" in (node.module or ""):
                assert not private & {alias.name for alias in node.names}, path
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                assert node.value not in COLUMN, f"{path} names {node.value}"


def test_design_and_analysis_know_no_form_but_by_its_interface():
    folders = [CORE / "design", CORE / "analysis", CORE / "learn" / "diffusion"]
    panels = [CORE.parent / "addon" / "shipgen_addon" / f"{n}.py" for n in ("hulls", "settings")]
    for path in [*panels, *(path for folder in folders for path in folder.rglob("*.py"))]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert "shipd" not in (node.module or ""), path


def test_designing_and_reporting_need_only_numpy():
    script = """
import sys
sys.modules["threadpoolctl"] = None  # it is used only where it is installed
before = set(sys.modules)
import shipgen_core
from shipgen_addon import documents, hulls, results, runner, surfaces
from shipgen_core.jobs import finish
from shipgen_core.report.page import report
fleet = shipgen_core.generate(1, seed=0, steps=16, length=20, draft=1)
finish(report(fleet, 1))
fit = shipgen_core.fit(shipgen_core.point_cloud(fleet.parameters, 500))
shipgen_core.cage(fit.surface), shipgen_core.nurbs(fit.parameters)
loaded = {name.split(".")[0] for name in set(sys.modules) - before}
print(*sorted(name for name in loaded - sys.stdlib_module_names if "cython" not in name))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert output.split() == [b"numpy", b"shipgen_addon", b"shipgen_core"]
