"""Edge and face elements."""

from __future__ import annotations

from dataclasses import replace

import ngsolve as ng
import numpy as np
import scipy.sparse as sp
from ngsolve import CF, curl, div, ds, dx, x, y, z

from .assembly import free, incidence, matrix_of, points_of, to_scipy, vector_of
from .meshing import mesh_of
from .shapes import inductor, scatterer
from .system import Array, System

MU0 = 4e-7 * np.pi


def edge_system(space: ng.FESpace, A: sp.csr_matrix, b: Array) -> System:
    rows = free(space)
    return replace(System(A, b).take(rows), gradient=incidence(space.mesh)[rows], coordinates=points_of(space.mesh, 1))


def magnetics(size: int, kind: str) -> System:
    """Lowest-order Nedelec, with mu_r = 1000.  `static` has a small mass term and `ungauged` none; `transient` is
    a step of 1 ms and `harmonic` is at 50 Hz, both with eddy currents.  The current is the curl of a potential."""
    mesh = mesh_of(inductor, size / 6.5)
    space = ng.HCurl(mesh, order=0, dirichlet="outer", complex=kind == "harmonic")
    u, v = space.TnT()
    nu = mesh.MaterialCF({"iron": 1e-3}, default=1) / MU0
    sigma = mesh.MaterialCF({"iron": 2e6, "disc": 3.5e7}, default=0)
    mass = {"static": 0, "ungauged": 0, "transient": 1e3, "harmonic": 100j * np.pi}[kind] * sigma
    mass += 0 if kind == "ungauged" else 1e-6 * nu / 0.1**2
    r = ng.sqrt(x * x + y * y)
    potential = 1e6 * ng.IfPos(0.025**2 - z * z, ng.IfPos(r - 0.05, 0, ng.IfPos(r - 0.03, 0.05 - r, 0.02)), 0)
    return edge_system(
        space, matrix_of((nu * curl(u) * curl(v) + mass * u * v) * dx), vector_of(potential * curl(v)[2] * dx)
    )


def maxwell(size: int) -> System:
    """A dipole beside a conducting rod, with twelve cells a wavelength and an absorbing boundary."""
    mesh = mesh_of(scatterer, size / 6.5)
    space = ng.HCurl(mesh, order=0, dirichlet="rod", complex=True)
    u, v = space.TnT()
    k = 2 * np.pi / (12 * (4.1 / mesh.nv) ** (1 / 3))
    A = matrix_of((curl(u) * curl(v) - k * k * u * v) * dx - 1j * k * u.Trace() * v.Trace() * ds("outer"))
    return edge_system(space, A, vector_of(ng.exp(-60 * ((x - 0.5) ** 2 + y * y + z * z)) * v[2] * dx))


def grad_div(size: int) -> System:
    """Lowest-order Raviart-Thomas, for u - grad div u = f."""
    mesh = mesh_of(scatterer, size / 10)
    space = ng.HDiv(mesh, order=0)
    u, v = space.TnT()
    edges = ng.HCurl(mesh, order=0)
    C = to_scipy(ng.ConvertOperator(edges, space, trial_proxy=curl(edges.TrialFunction())))
    C.data = C.data.round(9)
    C.eliminate_zeros()
    return System(
        matrix_of((div(u) * div(v) + u * v) * dx),
        vector_of(CF((y, ng.sin(3 * z), x * z)) * v * dx),
        coordinates=points_of(mesh, 1),
        gradient=incidence(mesh),
        curl=C,
    )
