"""Each example checks its own answer. The manual's Python runs with the names that it takes for granted."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pykola
import pytest
from systems import laplacian

ROOT = Path(__file__).parents[2]


def run(example, folder, *arguments):
    subprocess.run([sys.executable, ROOT / "examples/python" / example, *arguments], check=True, cwd=folder)


@pytest.mark.parametrize(("example", "package"), [("with_scikit_fem.py", "skfem"), ("with_ngsolve.py", "ngsolve")])
def test_solves_for_a_finite_element_package(example, package, tmp_path):
    pytest.importorskip(package)
    run(example, tmp_path)


def test_topology_optimization_draws_a_beam_of_the_right_volume(tmp_path):
    pytest.importorskip("torch")
    pyplot = pytest.importorskip("matplotlib.pyplot")
    run("topology_optimization.py", tmp_path, "20", "20")
    assert 1 - pyplot.imread(tmp_path / "topology.png")[..., 0].mean() == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize("page", ["README.md", "doc/python.md"])
def test_the_manual_runs(page):
    pytest.importorskip("torch")
    pytest.importorskip("jax").config.update("jax_enable_x64", True)
    pytest.importorskip("mpi4py")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    for block in blocks:
        A = laplacian(10)
        entries = A.tocoo()
        names = {"A": A, "b": np.ones(100), "xyz": np.stack(np.divmod(np.arange(100), 10), 1), "n": 100}
        exec(block, names | {"pykola": pykola, "rows": entries.row, "columns": entries.col, "values": entries.data})
