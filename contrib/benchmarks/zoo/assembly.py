"""From NGSolve's forms and spaces to SciPy's arrays."""

from __future__ import annotations

from typing import TypeAlias

import ngsolve as ng
import numpy as np
import scipy.sparse as sp
from ngsolve import CF

from .system import Array

Integrals: TypeAlias = ng.comp.SumOfIntegrals


def to_scipy(matrix: ng.la.BaseMatrix) -> sp.csr_matrix:
    values, columns, offsets = matrix.CSR()
    return sp.csr_matrix((np.array(values), np.array(columns), np.array(offsets)), (matrix.height, matrix.width))


def matrix_of(form: Integrals) -> sp.csr_matrix:
    return to_scipy(ng.BilinearForm(form, check_unused=False).Assemble().mat)


def vector_of(form: Integrals) -> Array:
    return ng.LinearForm(form).Assemble().vec.FV().NumPy().copy()


def free(space: ng.FESpace) -> Array:
    return np.flatnonzero(np.array(list(space.FreeDofs())))


def interpolate(space: ng.FESpace, function: CF) -> Array:
    result = ng.GridFunction(space)
    result.Set(function)
    return result.vec.FV().NumPy().copy()


def lagrange(mesh: ng.Mesh, order: int, **flags: object) -> ng.FESpace:
    """Nodal P1 or P2.  NGSolve scales the latter's functions by a quarter."""
    return ng.H1(mesh, order=order, nodalp2=order == 2, **flags)


def points_of(mesh: ng.Mesh, order: int) -> Array:
    """The nodes of `lagrange`."""
    vertices = np.array(mesh.ngmesh.Coordinates())
    return vertices if order == 1 else np.r_[vertices, abs(incidence(mesh)) @ vertices / 2]


def field_numbers(*sizes: int) -> Array:
    return np.repeat(np.arange(len(sizes)), sizes)


def node_wise(nodes: int, components: int) -> Array:
    """The permutation from all x, all y, all z to x y z of each node."""
    return np.arange(nodes * components).reshape(components, nodes).T.ravel()


def incidence(mesh: ng.Mesh) -> sp.csr_matrix:
    """The discrete gradient of lowest order."""
    return to_scipy(ng.HCurl(mesh, order=0).CreateGradient()[0])
