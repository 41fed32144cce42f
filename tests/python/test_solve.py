import pickle

import numpy as np
import pykola
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve
from systems import (
    convection,
    hermitian,
    laplacian,
    on_each_device,
    packages,
    random_vector,
    relative_residual,
    to_numpy,
)


@packages()
@pytest.mark.parametrize("A", [laplacian(30), laplacian(30).astype(np.float32), hermitian(30), convection(30)])
def test_x_is_of_the_kind_and_on_the_device_of_b(package, A):
    b = random_vector(A)
    given = package.array(b)
    x, report = pykola.solve(package.matrix(A), given)
    assert (type(x), x.dtype, x.device) == (type(given), given.dtype, given.device)
    assert report.converged and report.cause is None
    assert relative_residual(A, x, b) <= (1e-4 if A.dtype == np.float32 else 1e-8)
    assert np.array_equal(to_numpy(given), b)


@on_each_device
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"])
@pytest.mark.parametrize("family", [sp.csr_matrix, sp.csr_array])
def test_takes_every_format_of_scipy(device, form, family):
    A = convection(8)
    b = random_vector(A)
    x, _ = pykola.solve(family(A).asformat(form), b, rtol=1e-12, device=device)
    assert np.allclose(x, spsolve(A, b), rtol=1e-9)


@packages("torch", "jax", "cupy")
def test_takes_coordinate_formats_and_padding(package):
    A = convection(8)
    b = random_vector(A)
    compressed = package.matrix(A)
    if package.name == "jax":
        entries = compressed.to_bcoo().sum_duplicates(nse=A.nnz + 5)
    else:
        entries = compressed.to_sparse_coo() if package.name == "torch" else compressed.tocsc()
    assert relative_residual(A, pykola.solve(entries, package.array(b))[0], b) <= 1e-8


def test_sums_repeated_entries_of_plain_lists():
    A = pykola.COO([1, 1, 3, 1], rows=[0, 0, 1, 0], columns=[0, 0, 1, 1], size=2)
    assert np.allclose(pykola.solve(A, [4, 6])[0], [1, 2])
    assert np.allclose(pykola.solve(pykola.CSR([2, 1, 3], [0, 1, 1], [0, 2, 3]), [4, 6])[0], [1, 2])


def test_takes_strided_read_only_and_byte_swapped_arrays():
    A = laplacian(6)
    b = random_vector(A)
    strided = np.repeat(b, 2)[::2]
    strided.flags.writeable = False
    for given in strided, b.astype(">f8"):
        assert np.array_equal(pykola.solve(A, given)[0], pykola.solve(A, b)[0])


def test_a_complex_b_makes_a_real_system_complex():
    A = laplacian(6)
    b = random_vector(A) * (1 + 2j)
    assert relative_residual(A, pykola.solve(A, b)[0], b) <= 1e-8


@packages()
def test_solves_for_each_column(package):
    A = laplacian(6)
    B = np.stack([random_vector(A, seed) for seed in range(3)], 1)
    X, reports = pykola.solve(package.matrix(A), package.array(B))
    assert len(reports) == 3 and np.allclose(A @ to_numpy(X), B)


@packages()
def test_starts_from_the_guess_and_leaves_it_alone(package):
    A = laplacian(20)
    exact = random_vector(A)
    assert pykola.solve(A, package.array(A @ exact), package.array(exact))[1].iterations == 0
    guess = package.array(exact + 1)
    pykola.solve(A, package.array(A @ exact), guess)
    assert np.array_equal(to_numpy(guess), exact + 1)


def test_solves_an_empty_system():
    x, report = pykola.solve(sp.csr_matrix((0, 0)), np.zeros(0))
    assert x.shape == (0,) and report.converged


@on_each_device
def test_a_failure_holds_the_report_and_the_best_x(device):
    A = laplacian(40)
    b = random_vector(A)
    options = {"preconditioner": "jacobi", "max_iterations": 5, "device": device}
    with pytest.raises(pykola.ConvergenceError, match="iteration") as caught:
        pykola.solve(A, b, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.report.status, error.report.cause, len(error.report.history)) == ("iteration_limit", "slow", 6)
    assert error.report.relative_residual == pytest.approx(relative_residual(A, error.x, b))
    assert np.array_equal(pykola.solve(A, b, check=False, **options)[0], error.x)


@on_each_device
def test_names_a_free_motion_and_takes_it_as_a_null_space(device):
    A = laplacian(12)
    A = sp.csr_matrix(A - sp.diags(A @ np.ones(144)))
    b = random_vector(A) + 1
    _, report = pykola.solve(A, b, check=False, device=device)
    assert report.cause == "singular" and np.allclose(report.free_motion, 1)
    x, _ = pykola.solve(A, b, nullspace=report.free_motion, device=device)
    assert np.allclose(A @ x, b - b.mean(), atol=1e-6)


@on_each_device
def test_coordinates_and_modes_both_speed_up_a_solid(device):
    skfem = pytest.importorskip("skfem")
    from skfem.models.elasticity import linear_elasticity

    mesh = skfem.MeshQuad.init_tensor(np.linspace(0, 30, 301), np.linspace(0, 1, 11))
    basis = skfem.Basis(mesh, skfem.ElementVector(skfem.ElementQuad1()))
    A = skfem.enforce(linear_elasticity(1, 1).assemble(basis), D=basis.get_dofs(lambda x: x[0] == 0))
    x, y = mesh.p
    modes = np.stack([np.stack(pair, 1).ravel() for pair in [(x**0, 0 * x), (0 * x, x**0), (-y, x)]], 1)

    def iterations(**hints):
        return pykola.solve(A, A @ random_vector(A), preconditioner="amg", device=device, **hints)[1].iterations

    without_rotation = iterations(near_nullspace=modes[:, :2])
    assert iterations(near_nullspace=modes) < without_rotation
    assert iterations(coordinates=mesh.p.T, fields=np.arange(A.shape[0]) % 2) < without_rotation


def test_options_nest_and_a_callback_hears_of_each_iteration():
    A, heard = laplacian(20), []
    options = {"solver": "gmres", "preconditioner": "ilu", "gmres": {"restart": 7}, "graphs": False}
    _, report = pykola.solve(A, random_vector(A), callback=lambda step, _: heard.append(step), **options)
    assert (report.solver, report.preconditioner) == ("gmres", "ilu")
    assert heard == list(range(1, report.iterations + 1))


def test_the_options_of_a_field_split_nest_by_block():
    A = sp.diags([-1.0, 2.5, -1.0], [-1, 0, 1], shape=(30, 30), format="csr")
    split = {"form": "symmetric", "blocks": "1,0+2", 1: {"preconditioner": "jacobi"}}
    x, report = pykola.solve(A, A @ np.ones(30), fields=np.arange(30) % 3, preconditioner="split", split=split)
    assert np.allclose(x, 1)
    assert "Block 1 has 20 rows, under jacobi." in report.text


def test_a_report_shows_as_text_and_as_html():
    A = laplacian(20)
    _, report = pykola.solve(A, random_vector(A), preconditioner="jacobi")
    assert "converged" in str(report) and "<polyline" in report._repr_html_()
    object.__setattr__(report, "text", "<b>")
    assert "&lt;b&gt;" in report._repr_html_()


A3 = laplacian(3)
B3 = np.ones(9)


@pytest.mark.parametrize(
    ("A", "b", "options", "error", "words"),
    [
        (A3.toarray(), B3, {}, TypeError, "sparse matrix or an operator"),
        (A3[:5], B3, {}, ValueError, "square"),
        (A3, B3[:5], {}, ValueError, "9 rows"),
        (A3, 1.0, {}, ValueError, "9 rows"),
        (A3, "text", {}, TypeError, "numbers"),
        (A3, None, {}, TypeError, "numbers"),
        (A3, B3 * np.nan, {}, ValueError, "right-hand side"),
        (A3 * np.inf, B3, {}, ValueError, "row 0"),
        (A3, B3, {"x0": B3[:5]}, ValueError, "x0"),
        (A3, B3, {"rtoll": 1}, ValueError, "rtol"),
        (A3, B3, {"rtol": -1}, ValueError, "rtol"),
        (A3, B3, {"device": "tpu"}, ValueError, "device"),
        (A3, B3, {"device": "cuda:99"}, ValueError, "GPU 99"),
        (A3, B3, {"comm": 1}, TypeError, "mpi4py"),
        (A3, B3, {"coordinates": np.ones((2, 9))}, ValueError, "coordinates"),
        (A3, B3, {"near_nullspace": np.ones((2, 9))}, ValueError, "column of 9"),
        (A3, B3, {"fields": B3}, TypeError, "integers"),
        (pykola.CSR([1.0], [7], [0, 1]), [1], {}, ValueError, "7"),
        (pykola.COO([1.0], [0.5], [0], 1), [1], {}, TypeError, "integers"),
    ],
)
def test_bad_input_names_its_cause(A, b, options, error, words):
    with pytest.raises(error, match=words):
        pykola.solve(A, b, **options)
