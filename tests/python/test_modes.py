import numpy as np
import pykola
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh
from systems import convection, hermitian, laplacian, on_each_device, packages, to_numpy

MASS = sp.diags([0.2, 1.0, 0.2], [-1, 0, 1], shape=(900, 900), format="csr")


@on_each_device
@pytest.mark.parametrize("K", [laplacian(30), hermitian(30)], ids=["real", "complex"])
@pytest.mark.parametrize("shift", [None, 1.0])
def test_agrees_with_arpack(device, K, shift):
    values, vectors, residuals, report = pykola.modes(K, MASS, count=8, shift=shift, device=device, full_output=True)
    expected = eigsh(K, 8, MASS.astype(K.dtype), sigma=shift or 0, return_eigenvectors=False)
    assert np.allclose(values, np.sort(expected.real), rtol=1e-9)
    assert np.allclose(vectors.conj().T @ MASS @ vectors, np.eye(8), atol=1e-9)
    inertia = MASS @ vectors
    recomputed = np.linalg.norm(K @ vectors - inertia * values, axis=0) / np.linalg.norm(inertia * values, axis=0)
    assert np.allclose(residuals, recomputed, atol=1e-12) and report.converged


@packages()
def test_the_vectors_are_of_the_kind_of_k(package):
    K = laplacian(12)
    values, vectors = pykola.modes(package.matrix(K), count=3)
    assert type(vectors) is type(package.array(np.ones(1)))
    assert np.allclose(K @ to_numpy(vectors), to_numpy(vectors) * values, atol=1e-6)


def test_a_failure_raises_unless_told_not_to():
    with pytest.raises(pykola.ConvergenceError, match="iteration_limit"):
        pykola.modes(laplacian(30), count=3, max_iterations=1)
    assert not pykola.modes(laplacian(30), count=3, max_iterations=1, check=False, full_output=True)[3].converged


@pytest.mark.parametrize(
    ("K", "M", "count", "error", "words"),
    [
        (convection(5), None, 2, ValueError, "symmetric stiffness"),
        (laplacian(5), MASS, 2, ValueError, "900 rows"),
        (laplacian(5), None, 26, ValueError, "number of rows"),
        (laplacian(5).toarray(), None, 2, TypeError, "sparse"),
    ],
)
def test_bad_input_names_its_cause(K, M, count, error, words):
    with pytest.raises(error, match=words):
        pykola.modes(K, M, count=count)


@packages()
def test_load_cases_are_solved_together_from_their_guesses(package):
    A, exact = laplacian(20), np.random.default_rng(0).standard_normal((400, 5))
    guess = exact * [0, 0, 1, 0, 0]
    x, reports = pykola.solve(package.matrix(A), package.array(A @ exact), package.array(guess))
    assert np.allclose(to_numpy(x), exact, atol=1e-6)
    assert [report.iterations > 0 for report in reports] == [True, True, False, True, True]
