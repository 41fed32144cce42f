"""Model problems, and the same arrays in each package that is installed."""

from dataclasses import dataclass

import numpy as np
import pykola
import pytest
import scipy.sparse as sp

HAS_GPU = len(pykola.devices()) > 1


def laplacian(side):
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sp.csr_matrix(sp.kronsum(line, line))


def convection(side):
    return sp.csr_matrix(laplacian(side) + sp.diags([-0.5, 0.5], [-1, 0], shape=(side**2, side**2)))


def with_dirichlet_rows(A):
    """Every seventh row keeps only its diagonal. Their columns stay."""
    is_free = np.arange(A.shape[0]) % 7 != 0
    return sp.csr_matrix(sp.diags(1.0 * is_free) @ A + sp.diags(3.0 * ~is_free))


def hermitian(side):
    twist = sp.diags([0.01j], [1], shape=(side**2, side**2))
    return sp.csr_matrix(laplacian(side) + twist + twist.conj().T + 0.1 * sp.eye(side**2))


def random_vector(A, seed=0):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, A.shape[0]))
    return (real + 1j * imaginary if A.dtype.kind == "c" else real).astype(A.dtype)


def relative_residual(A, x, b):
    return np.linalg.norm(b - A @ to_numpy(x)) / np.linalg.norm(b)


def to_numpy(array):
    if hasattr(array, "detach"):
        return array.detach().cpu().resolve_conj().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


@dataclass
class Package:
    name: str
    device: str

    def module(self):
        if self.device == "cuda" and not HAS_GPU:
            pytest.skip("there is no GPU")
        module = pytest.importorskip(self.name)
        if self.name == "jax":
            module.config.update("jax_enable_x64", True)
        return module

    def array(self, array):
        module = self.module()
        if self.name == "torch":
            return module.tensor(array, device=self.device)
        if self.name == "jax":
            return module.device_put(array, module.devices(self.device)[0])
        return module.asarray(array)

    def matrix(self, A):
        module = self.module()
        data, indices, offsets = (self.array(part) for part in (A.data, A.indices, A.indptr))
        if self.name == "torch":
            return module.sparse_csr_tensor(offsets, indices, data, A.shape, check_invariants=False)
        if self.name == "jax":
            return pytest.importorskip("jax.experimental.sparse").BCSR((data, indices, offsets), shape=A.shape)
        return pytest.importorskip("cupyx.scipy.sparse").csr_matrix(A) if self.name == "cupy" else A

    def __str__(self):
        return f"{self.name}-{self.device}"


def packages(*names):
    places = {"numpy": ["cpu"], "cupy": ["cuda"], "torch": ["cpu", "cuda"], "jax": ["cpu", "cuda"]}
    chosen = [Package(name, device) for name in names or places for device in places[name]]
    return pytest.mark.parametrize("package", chosen, ids=str)


on_each_device = pytest.mark.parametrize("device", pykola.devices()[:2])
