"""The table of all kinds of system."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ngsolve as ng

from . import edges, flow, scalar, shapes, solids
from .system import System


@dataclass(frozen=True)
class Kind:
    """`make` takes the number of rows to aim at. `hints` names the files that Kola gets."""

    make: Callable[[int], System]
    cpu_size: int
    gpu_size: int | None = None
    hints: tuple[str, ...] = ()


BY_ROW = ("coordinates", "fields")
EDGES = ("gradient", "coordinates")

KINDS = {
    "heat": Kind(scalar.heat, 200_000, 2_000_000),
    "adaptive": Kind(scalar.adaptive, 100_000),
    "poisson_nodal2": Kind(partial(scalar.poisson_nodal, order=2), 130_000, 1_300_000),
    "poisson_nodal3": Kind(partial(scalar.poisson_nodal, order=3), 130_000),
    "layer_tets": Kind(partial(scalar.boundary_layer, prisms=False), 110_000),
    "supg": Kind(partial(scalar.supg, swirl=0.0), 130_000, 1_200_000),
    "elast_p1": Kind(partial(solids.elasticity, order=1), 140_000, 1_300_000, hints=("coordinates",)),
    "elast_p2": Kind(partial(solids.elasticity, order=2), 130_000, 1_100_000, hints=("coordinates",)),
    "elast_mixed": Kind(solids.mixed_elasticity, 130_000, hints=("near_nullspace",)),
    "stokes": Kind(flow.stokes, 130_000, 1_000_000),
    "stokes_hier": Kind(partial(flow.stokes, nodal=False), 130_000),
    "darcy": Kind(flow.darcy, 130_000, 1_500_000),
    "biot": Kind(flow.biot, 130_000, 800_000, hints=("near_nullspace",)),
    "plate": Kind(solids.plate, 120_000, 1_000_000, hints=(*BY_ROW, "near_nullspace")),
    "helmholtz": Kind(scalar.helmholtz, 40_000, 600_000),
    "maxwell": Kind(edges.maxwell, 50_000, 600_000),
    "supg_swirl": Kind(partial(scalar.supg, swirl=0.9), 130_000, 1_200_000),
    "navier_stokes": Kind(flow.navier_stokes, 130_000, 1_000_000),
    "oseen": Kind(flow.oseen, 130_000, 500_000),
    "elast_p1_comp": Kind(partial(solids.elasticity, order=1, by_node=False), 140_000, 1_300_000, hints=BY_ROW),
    "elast_p2_comp": Kind(partial(solids.elasticity, order=2, by_node=False), 130_000, hints=BY_ROW),
    "elast_roller": Kind(
        partial(solids.elasticity, order=1, held=("held", "side", "top")), 140_000, 1_300_000, hints=BY_ROW
    ),
    "elast_hier2": Kind(partial(solids.elasticity, order=2, nodal=False), 130_000, hints=("coordinates",)),
    "elast_rubber": Kind(
        partial(solids.elasticity, order=1, geometry=shapes.layered_bracket, materials={"layer": (5.0, 0.48)}),
        140_000,
        hints=("coordinates",),
    ),
    "elast_nu499": Kind(
        partial(solids.elasticity, order=2, materials={"body": (5.0, 0.499)}), 130_000, 500_000, hints=("coordinates",)
    ),
    "elast_thin": Kind(solids.thin_walled, 120_000, 500_000, hints=("coordinates",)),
    "layer_prisms": Kind(partial(scalar.boundary_layer, prisms=True), 110_000, 1_000_000),
    "poisson_hier2": Kind(partial(scalar.poisson, order=2), 130_000),
    "poisson_hier3": Kind(partial(scalar.poisson, order=3), 130_000, 1_000_000),
    "poisson_hier4": Kind(partial(scalar.poisson, order=4), 130_000),
    "sipg1": Kind(partial(scalar.sipg, order=1), 130_000, 1_200_000, hints=("near_nullspace",)),
    "sipg2": Kind(partial(scalar.sipg, order=2), 130_000, hints=("near_nullspace",)),
    "curl_static": Kind(partial(edges.magnetics, kind="static"), 300_000, 2_500_000, hints=EDGES),
    "curl_transient": Kind(partial(edges.magnetics, kind="transient"), 300_000, 2_500_000, hints=EDGES),
    "curl_ungauged": Kind(partial(edges.magnetics, kind="ungauged"), 300_000, hints=EDGES),
    "curl_harmonic": Kind(partial(edges.magnetics, kind="harmonic"), 300_000, 1_000_000, hints=EDGES),
    "grad_div": Kind(edges.grad_div, 200_000, 2_000_000, hints=(*EDGES, "curl")),
    "elast_tied": Kind(solids.tied, 140_000, 1_000_000, hints=("near_nullspace", "fields")),
}


def silence_ngsolve() -> None:
    """It warns that the flags for its nodal bases are undocumented. Exceptions still reach the main process."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def provide(name: str, size: int, store: Path) -> Path:
    """The folder with a system's files, which are made unless the store has them."""
    folder = store / f"{name}-{size}"
    if not folder.exists():
        ng.SetNumThreads(1)
        ng.SetHeapSize(100_000_000)
        unfinished = folder.with_suffix(".part")
        KINDS[name].make(size).write(unfinished)
        unfinished.rename(folder)
    return folder
