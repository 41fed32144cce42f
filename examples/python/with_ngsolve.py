"""A cube that hangs from one face in NGSolve, with quadratic elements, against NGSolve's own direct solve."""

import ngsolve
import numpy as np
import pykola
from netgen.csg import unit_cube
from ngsolve import InnerProduct, Sym, div, dx, grad

space = ngsolve.VectorH1(ngsolve.Mesh(unit_cube.GenerateMesh(maxh=0.12)), order=2, dirichlet="left")
u, v = space.TnT()
stiffness = ngsolve.BilinearForm((2 * InnerProduct(Sym(grad(u)), Sym(grad(v))) + div(u) * div(v)) * dx).Assemble()
weight = ngsolve.LinearForm(-v[2] * dx).Assemble()

# NGSolve leaves the fixed unknowns in its matrix, so their rows become those of the identity.
rows, columns, values = (np.array(part) for part in stiffness.mat.COO())
is_free = np.array(space.FreeDofs())
A = pykola.COO(np.where(is_free[rows], values, rows == columns), rows, columns, space.ndof)
displacement = ngsolve.GridFunction(space)
displacement.vec.FV().NumPy()[:], report = pykola.solve(
    A, is_free * weight.vec.FV().NumPy(), device=pykola.devices()[-1]
)

print(report)
error = (displacement.vec - stiffness.mat.Inverse(space.FreeDofs()) * weight.vec).Evaluate()
assert error.Norm() < 1e-6 * displacement.vec.Norm()
