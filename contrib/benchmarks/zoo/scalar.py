"""Diffusion, transport and acoustic waves."""

from __future__ import annotations

import netgen.meshing as nm
import ngsolve as ng
import numpy as np
from ngsolve import CF, ds, dx, grad, x, y, z

from .assembly import free, interpolate, lagrange, matrix_of, points_of, vector_of
from .meshing import mesh_of
from .shapes import bracket, channel, flat_channel, layered_bracket, scatterer
from .system import System


def diffusion(space: ng.FESpace, conductivity: CF | float = 1.0) -> System:
    u, v = space.TnT()
    return System(
        matrix_of(conductivity * grad(u) * grad(v) * dx),
        vector_of(v * dx),
        near_nullspace=np.ones(space.ndof) if space.globalorder == 1 else interpolate(space, CF(1)).round(9),
    ).take(free(space))


def heat(size: int) -> System:
    """Steel, insulation and copper, with P1."""
    mesh = mesh_of(layered_bracket, size)
    return diffusion(ng.H1(mesh, dirichlet="held"), mesh.MaterialCF({"body": 15, "layer": 0.03, "tip": 400}))


def poisson(size: int, order: int) -> System:
    """NGSolve's hierarchical basis."""
    return diffusion(ng.H1(mesh_of(bracket, size / (0.75 * order**3)), order=order, dirichlet="held"))


def poisson_nodal(size: int, order: int) -> System:
    """The Lagrange basis on equidistant nodes."""
    mesh = mesh_of(bracket, size / (0.75 * order**3))
    return diffusion(
        lagrange(mesh, 2, dirichlet="held") if order == 2 else ng.H1(mesh, order=order, nodal=True, dirichlet="held")
    )


def boundary_layer(size: int, prisms: bool) -> System:
    """A pressure equation in the channel: triangles extruded in 30 layers, the first 1e-5 thick at either wall."""
    flat = mesh_of(flat_channel, size / 31)
    half = np.geomspace(1e-5, 0.205, 15)
    heights, plan = np.r_[0, half, 0.41 - half[-2::-1], 0.41], points_of(flat, 1)
    points = np.column_stack([np.tile(plan, (len(heights), 1)), np.repeat(heights, len(plan))])
    triangles = np.sort([[v.nr for v in e.vertices] for e in flat.Elements()], axis=1)
    cells = np.concatenate([np.c_[triangles, triangles + len(plan)] + i * len(plan) for i in range(len(heights) - 1)])
    mesh = nm.Mesh(dim=3)
    mesh.AddPoints(points)
    region = mesh.AddRegion("fluid", dim=3)
    if prisms:
        for cell in (cells + 1).tolist():
            mesh.Add(nm.Element3D(region, cell))
    else:
        tets = cells[:, [[0, 1, 2, 3], [1, 2, 3, 4], [2, 3, 4, 5]]].reshape(-1, 4)
        mesh.AddElements(dim=3, index=region, data=tets.astype(np.int32))
    return diffusion(ng.H1(ng.Mesh(mesh))).take(np.flatnonzero(points[:, 0] < 2.2 - 1e-9))


def adaptive(size: int) -> System:
    """Bisection towards the bracket's re-entrant edge."""
    mesh = mesh_of(bracket, 1500)
    distance = ng.sqrt((x - 12) ** 2 + (z - 12) ** 2) + 1e-3
    while mesh.nv < 0.6 * size:
        error = ng.Integrate(ng.specialcf.mesh_size**2 * distance ** (-8 / 3), mesh, element_wise=True, order=1).NumPy()
        mesh.ngmesh.Elements3D().NumPy()["refine"] = error > np.quantile(error, 0.88)
        mesh.Refine()
    return diffusion(ng.H1(mesh, dirichlet="held"))


def sipg(size: int, order: int) -> System:
    """Symmetric interior penalty, in NGSolve's orthogonal basis."""
    mesh = mesh_of(bracket, size / (3.8 * (4 if order == 1 else 10)))
    space = ng.L2(mesh, order=order, dgjumps=True)
    u, v = space.TnT()
    n, penalty = ng.specialcf.normal(3), 10 * (order + 1) ** 2 / ng.specialcf.mesh_size
    ju, jv = u - u.Other(), v - v.Other()
    fu, fv = 0.5 * n * (grad(u) + grad(u.Other())), 0.5 * n * (grad(v) + grad(v.Other()))
    A = matrix_of(
        grad(u) * grad(v) * dx
        + (penalty * ju * jv - fu * jv - fv * ju) * dx(skeleton=True)
        + (penalty * u * v - n * grad(u) * v - n * grad(v) * u) * ds("held", skeleton=True)
    )
    return System((A + A.T).tocsr() / 2, vector_of(v * dx), near_nullspace=interpolate(space, CF(1)).round(9))


def inflow(peak: float) -> CF:
    return 16 * peak * y * (0.41 - y) * z * (0.41 - z) / 0.41**4


def wind(peak: float) -> CF:
    """Potential flow past the channel's cylinder, times the inflow's profile."""
    X, Y = x - 0.5, y - 0.2
    ratio = 0.05**2 / (X * X + Y * Y) ** 2
    return inflow(peak) * CF((1 - ratio * (X * X - Y * Y), -2 * ratio * X * Y, 0))


def supg(size: int, swirl: float) -> System:
    """A heated cylinder at a Peclet number of 4e4.  Swirl adds closed streamlines across the channel."""
    space = ng.H1(mesh_of(channel, size), dirichlet="inlet")
    u, v = space.TnT()
    stream = inflow(0.41 * swirl)
    w, h, eps = wind(1 - swirl) + CF((0, stream.Diff(z), -stream.Diff(y))), ng.specialcf.mesh_size, 1e-5
    tau = 1 / ng.sqrt(4 * w * w / h**2 + (12 * eps / h**2) ** 2)
    A = matrix_of((eps * grad(u) * grad(v) + (w * grad(u)) * (v + tau * w * grad(v))).Compile() * dx)
    return System(A, vector_of(v * ds("obstacle"))).take(free(space))


def helmholtz(size: int) -> System:
    """P2 with ten nodes a wavelength, a hard scatterer and an absorbing boundary."""
    space = lagrange(mesh_of(scatterer, size / 7), 2, complex=True)
    u, v = space.TnT()
    k = 2 * np.pi / (10 * (4.1 / space.ndof) ** (1 / 3))
    source = ng.exp(-60 * ((x - 0.5) ** 2 + y * y + z * z))
    return System(
        matrix_of((grad(u) * grad(v) - k * k * u * v) * dx - 1j * k * u * v * ds("outer")), vector_of(source * v * dx)
    )
