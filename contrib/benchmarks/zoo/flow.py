"""Viscous and porous flow."""

from __future__ import annotations

import ngsolve as ng
import numpy as np
from ngsolve import CF, InnerProduct, div, ds, dx, grad, y
from scipy.sparse.linalg import spsolve

from .assembly import field_numbers, free, matrix_of, node_wise, points_of, vector_of
from .meshing import mesh_of
from .scalar import inflow, wind
from .shapes import channel, flat_channel, reservoir
from .solids import lame, rigid_modes, strain_energy
from .system import Array, System


def darcy(size: int) -> System:
    """RT0-P0, from the surface to a well, through a layer 1e4 times less permeable."""
    mesh = mesh_of(reservoir, size / 15)
    V, Q = ng.HDiv(mesh, order=0, dirichlet="side|bottom"), ng.L2(mesh, order=0)
    (u, p), (v, q) = (V * Q).TnT()
    A = matrix_of((mesh.MaterialCF({"shale": 1e4}, default=1) * u * v - p * div(v) - q * div(u)) * dx)
    b = vector_of(v.Trace() * ng.specialcf.normal(3) * ds("well"))
    return System(A, b, fields=field_numbers(V.ndof, Q.ndof)).take(free(V * Q))


def biot(size: int, step: float = 100.0) -> System:
    """One consolidation step under a surface load: P2-P1, symmetric, in SI units."""
    mesh = mesh_of(reservoir, size / 21)
    V, Q = ng.VectorH1(mesh, order=2, nodalp2=True, dirichlet="bottom"), ng.H1(mesh, dirichlet="top|well")
    (u, p), (v, q) = (V * Q).TnT()
    mu, lam = lame(1e8, 0.25)
    flow = step * mesh.MaterialCF({"shale": 1e-14}, default=1e-10)
    points, (r, s), inner = points_of(mesh, 2), Q.TnT(), free(Q)
    A = matrix_of(
        (strain_energy(u, v, mu, lam) - p * div(v) - q * div(u) - 1e-10 * p * q - flow * grad(p) * grad(q)) * dx
    )
    fixed_stress = matrix_of(((1e-10 + 1 / (lam + 2 * mu / 3)) * r * s + flow * grad(r) * grad(s)) * dx)
    system = System(
        A,
        vector_of(-1e5 * v[2] * ds("top")),
        fields=field_numbers(V.ndof, Q.ndof),
        near_nullspace=np.r_[rigid_modes(np.ones(len(points)), points), np.zeros((Q.ndof, 6))],
        mass=fixed_stress[inner][:, inner],
    )
    rows = np.r_[node_wise(len(points), 3), V.ndof + np.arange(Q.ndof)]
    return system.take(rows[np.isin(rows, free(V * Q))])


def flow(
    mesh: ng.Mesh, viscosity: float, inlet: CF, state: CF | None = None, newton: bool = False, nodal: bool = True
) -> tuple[System, ng.GridFunction, Array]:
    """A Taylor-Hood Stokes, Oseen or Newton system; the Dirichlet values; and where its rows lie among them."""
    V, Q = ng.VectorH1(mesh, order=2, nodalp2=nodal, dirichlet="inlet|wall|obstacle"), ng.H1(mesh)
    space = V * Q
    (u, p), (v, q) = space.TnT()
    form, load = viscosity * InnerProduct(grad(u), grad(v)) - p * div(v) - q * div(u), np.zeros(space.ndof)
    if state is not None:
        w = ng.GridFunction(V)
        w.Set(state)
        form += (grad(u) * w) * v
        if newton:
            form, load = form + (grad(w) * u) * v, vector_of((grad(w) * w) * v * dx)
    values = ng.GridFunction(space)
    values.components[0].Set(inlet, definedon=mesh.Boundaries("inlet"))
    A = matrix_of(form.Compile() * dx)
    A.eliminate_zeros()
    rows = np.r_[node_wise(V.ndof // mesh.dim, mesh.dim), V.ndof + np.arange(Q.ndof)]
    rows = rows[np.isin(rows, free(space))]
    rows = rows[abs(A[rows][:, rows]).sum(axis=1).A1 > 1e-14]  # a corner's pressure may touch no free velocity
    pressures = rows[rows >= V.ndof] - V.ndof
    mass = matrix_of(Q.TrialFunction() * Q.TestFunction() / viscosity * dx)[pressures][:, pressures]
    system = System(A, load - A @ values.vec.FV().NumPy(), fields=field_numbers(V.ndof, Q.ndof), mass=mass)
    return system.take(rows), values, rows


def stokes(size: int, nodal: bool = True) -> System:
    return flow(mesh_of(channel, size / 17), 1e-3, CF((inflow(0.45), 0, 0)), nodal=nodal)[0]


def oseen(size: int) -> System:
    """3D, at a Reynolds number of 100 for the cylinder."""
    return flow(mesh_of(channel, size / 17), 1e-3, CF((inflow(2.25), 0, 0)), wind(2.25))[0]


def navier_stokes(size: int) -> System:
    """2D, at a Reynolds number of 100: a Newton step from eight Picard steps on a coarse mesh."""
    inlet, coarse, state = CF((6 * y * (0.41 - y) / 0.41**2, 0)), mesh_of(flat_channel, 800), None
    for _ in range(8):
        system, values, rows = flow(coarse, 1e-3, inlet, state)
        values.vec.FV().NumPy()[rows] += spsolve(system.A.tocsc(), system.b)
        state = values.components[0]
    return flow(mesh_of(flat_channel, size / 9), 1e-3, inlet, state, newton=True)[0]
