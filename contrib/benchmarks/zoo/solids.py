"""Elastic solids and plates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import ngsolve as ng
import numpy as np
import scipy.sparse as sp
from ngsolve import CF, InnerProduct, Sym, Trace, div, ds, dx, grad
from scipy.spatial import cKDTree

from .assembly import field_numbers, free, lagrange, matrix_of, node_wise, points_of, vector_of
from .meshing import mesh_of
from .shapes import Shape, bracket, lug, panel, thin_section
from .system import Array, System

Material = tuple[float, float]  # Young's modulus in MPa, Poisson's ratio
STEEL: Material = (210e3, 0.3)


def rigid_modes(one: Array, points: Array) -> Array:
    """Six modes, component-wise, from the coefficients of 1, x, y and z in the scalar basis."""
    (px, py, pz), o = points.T, 0 * one
    return np.array(
        [np.r_[one, o, o], np.r_[o, one, o], np.r_[o, o, one], np.r_[-py, px, o], np.r_[o, -pz, py], np.r_[pz, o, -px]]
    ).T


def lame(young: float, poisson: float) -> tuple[float, float]:
    return young / (2 + 2 * poisson), young * poisson / ((1 + poisson) * (1 - 2 * poisson))


def strain_energy(u: CF, v: CF, mu: CF | float, lam: CF | float) -> CF:
    return 2 * mu * InnerProduct(Sym(grad(u)), Sym(grad(v))) + lam * Trace(grad(u)) * Trace(grad(v))


def solid(
    mesh: ng.Mesh,
    order: int,
    materials: dict[str, Material],
    held: Sequence[str] = ("held",) * 3,
    by_node: bool = True,
    nodal: bool = True,
    traction: float = -1.0,
) -> System:
    scalar = lagrange(mesh, order) if nodal else ng.H1(mesh, order=order)
    space = ng.VectorH1(
        mesh, order=order, nodalp2=nodal and order == 2, dirichletx=held[0], dirichlety=held[1], dirichletz=held[2]
    )
    u, v = space.TnT()
    mu, lam = (CF([lame(*materials.get(name, STEEL))[i] for name in mesh.GetMaterials()]) for i in (0, 1))
    points = points_of(mesh, order)
    one = 1.0 * (np.arange(scalar.ndof) < (scalar.ndof if nodal else mesh.nv))  # bubbles play no part in linears
    system = System(
        matrix_of(strain_energy(u, v, mu, lam).Compile() * dx),
        vector_of(-7.7e-5 * v[2] * dx + traction * v[2] * ds("load")),
        coordinates=np.tile(points, (3, 1)),
        near_nullspace=rigid_modes(one, one[:, None] * points),
        fields=field_numbers(*[scalar.ndof] * 3),
    )
    rows = node_wise(scalar.ndof, 3) if by_node else np.arange(space.ndof)
    return system.take(rows[np.isin(rows, free(space))])


def elasticity(
    size: int,
    order: int,
    geometry: Callable[[], Shape] = bracket,
    materials: dict[str, Material] | None = None,
    **options: Any,
) -> System:
    return solid(mesh_of(geometry, size / (3 if order == 1 else 18)), order, materials or {}, **options)


def thin_walled(size: int) -> System:
    """P2, with one element through the wall."""
    return solid(mesh_of(thin_section, 0, h=float(np.sqrt(1.7e6 / size))), 2, {})


def tied(size: int) -> System:
    """A floating lug, tied node to surface to the bracket's non-matching mesh by Lagrange multipliers."""
    master_mesh = mesh_of(bracket, size / 3)
    master, slave = solid(master_mesh, 1, {}, traction=0.0), solid(mesh_of(lug, size / 15), 1, {}, held=("",) * 3)
    assert master.coordinates is not None and slave.coordinates is not None
    vertices, nodes = points_of(master_mesh, 1), slave.coordinates[::3]
    triangles = np.array([[v.nr for v in e.vertices] for e in master_mesh.Boundaries("load").Elements()])
    node_of = cKDTree(master.coordinates[::3]).query(vertices[triangles])[1]
    barycentric = np.linalg.inv(
        np.concatenate([np.ones((len(triangles), 1, 3)), vertices[triangles][:, :, 1:].transpose(0, 2, 1)], axis=1)
    )
    on_face, offset = np.flatnonzero(np.isclose(nodes[:, 0], 100)), len(master.b) // 3
    ties = sp.lil_matrix((len(on_face), offset + len(nodes)))
    for row, node in enumerate(on_face):
        weights = barycentric @ np.r_[1, nodes[node, 1:]]
        best = weights.min(axis=1).argmax()
        ties[row, node_of[best]], ties[row, offset + node] = -weights[best], 1
    B = sp.kron(ties, sp.identity(3), format="csr")
    m = B.shape[0]
    return System(
        sp.bmat([[sp.block_diag([master.A, slave.A]), B.T], [B, None]], format="csr"),
        np.r_[master.b, slave.b, np.zeros(m)],
        coordinates=np.r_[master.coordinates, slave.coordinates, np.repeat(nodes[on_face], 3, axis=0)],
        near_nullspace=np.r_[master.near_nullspace, slave.near_nullspace, np.zeros((m, 6))],
        fields=field_numbers(B.shape[1], m),
    )


def plate(size: int, thickness: float = 10.0) -> System:
    """Reissner-Mindlin under pressure: P2 for w and both rotations, node-wise, with reduced shear integration."""
    mesh = mesh_of(panel, size / 12)
    scalar = lagrange(mesh, 2, dirichlet="held")
    space = scalar * scalar * scalar
    (w, rx, ry), (v, sx, sy) = space.TnT()
    young, nu = STEEL
    k, m = Sym(CF((grad(rx), grad(ry)), dims=(2, 2))), Sym(CF((grad(sx), grad(sy)), dims=(2, 2)))
    bending = young * thickness**3 / (12 - 12 * nu**2) * ((1 - nu) * InnerProduct(k, m) + nu * Trace(k) * Trace(m))
    shear = 5 / 6 * lame(*STEEL)[0] * thickness * (grad(w) - CF((rx, ry))) * (grad(v) - CF((sx, sy)))
    points, one = points_of(mesh, 2), np.ones(scalar.ndof)
    o = 0 * one
    system = System(
        matrix_of(bending * dx + shear * dx(intrules={ng.TRIG: ng.IntegrationRule(ng.TRIG, 2)})),
        vector_of(-1e-3 * v * dx),
        coordinates=np.tile(points, (3, 1)),
        near_nullspace=np.array([np.r_[one, o, o], np.r_[points[:, 0], one, o], np.r_[points[:, 1], o, one]]).T,
        fields=field_numbers(*[scalar.ndof] * 3),
    )
    rows = node_wise(scalar.ndof, 3)
    return system.take(rows[np.isin(rows, free(space))])


def mixed_elasticity(size: int) -> System:
    """Taylor-Hood displacement and pressure, at a Poisson ratio of 0.499."""
    mesh = mesh_of(bracket, size / 18)
    V, Q = ng.VectorH1(mesh, order=2, nodalp2=True, dirichlet="held"), ng.H1(mesh)
    (u, p), (v, q) = (V * Q).TnT()
    mu, lam = lame(5.0, 0.499)
    points = points_of(mesh, 2)
    system = System(
        matrix_of((strain_energy(u, v, mu, 0) - p * div(v) - q * div(u) - p * q / lam) * dx),
        vector_of(-1e-3 * v[2] * ds("load")),
        fields=field_numbers(V.ndof, Q.ndof),
        near_nullspace=np.r_[rigid_modes(np.ones(len(points)), points), np.zeros((Q.ndof, 6))],
        mass=matrix_of((0.5 / mu + 1 / lam) * Q.TrialFunction() * Q.TestFunction() * dx),
    )
    rows = np.r_[node_wise(len(points), 3), V.ndof + np.arange(Q.ndof)]
    return system.take(rows[np.isin(rows, free(V * Q))])
