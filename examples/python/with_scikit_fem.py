"""Poisson's equation on a cube in scikit-fem, with quadratic elements, against its known solution."""

import numpy as np
import pykola
import skfem
from skfem.models.poisson import laplace, mass

basis = skfem.Basis(skfem.MeshTet.init_tensor(*3 * [np.linspace(0, 1, 13)]), skfem.ElementTetP2())
exact = np.sin(np.pi * basis.doflocs).prod(0)
load = mass.assemble(basis) @ (3 * np.pi**2 * exact)
A, b = skfem.enforce(laplace.assemble(basis), load, D=basis.get_dofs())

u, report = pykola.solve(A, b, device=pykola.devices()[-1])

print(report)
assert np.abs(u - exact).max() < 1e-3
