import numpy as np
import pykola
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as linalg
from systems import (
    convection,
    hermitian,
    laplacian,
    on_each_device,
    packages,
    random_vector,
    relative_residual,
    to_numpy,
    with_dirichlet_rows,
)


@packages()
def test_keeps_its_setup_across_new_values(package):
    A = laplacian(30)
    b = random_vector(A)
    solver = pykola.Solver(package.matrix(A), upkeep="keep")
    for factor, values in (2, package.matrix(2 * A)), (3, package.array(3 * A.data)):
        solver.update_values(values)
        x, report = solver.solve(package.array(b))
        assert report.upkeep == "keep" and relative_residual(factor * A, x, b) <= 1e-8


@pytest.mark.parametrize("form", ["csc", "coo", "bsr"])
def test_values_come_in_the_order_of_the_callers_format(form):
    A = convection(6).asformat(form)
    solver = pykola.Solver(A)
    A.data = A.data * np.random.default_rng(0).uniform(1, 1.1, A.data.shape)
    solver.update_values(A.data)
    assert relative_residual(A, solver @ np.ones(36), np.ones(36)) <= 1e-8


def test_refuses_a_pattern_that_was_sorted_in_place_and_loses_nothing():
    A = sp.csr_matrix(([1.0, 2.0, 3.0], [1, 0, 1], [0, 2, 3]))
    solver = pykola.Solver(A)
    A.sort_indices()
    for values, words in (A, "another order"), (A.tocoo(), "format"), ([1, 2], "3 entries"), ([1, 2, np.nan], "row 1"):
        with pytest.raises(ValueError, match=words):
            solver.update_values(values)
    assert np.allclose(solver @ [4, 6], [1, 2])


def test_options_may_change_between_solves():
    A = laplacian(30)
    solver = pykola.Solver(A, rtol=1e-2, preconditioner="jacobi")
    solver.set_options(rtol=1e-12)
    assert solver.solve(random_vector(A))[1].relative_residual <= 1e-12


@on_each_device
@pytest.mark.parametrize("fixes", [lambda A: A, with_dirichlet_rows])
@pytest.mark.parametrize("A", [laplacian(30), hermitian(30), convection(30), convection(30) * (1 + 0.3j)])
def test_solves_with_the_transpose_for_old_and_new_values(device, A, fixes):
    A = fixes(A)
    b = random_vector(A)
    solver = pykola.Solver(A, device=device)
    assert relative_residual(A.T, solver.solve(b, transposed=True)[0], b) <= 1e-8
    solver.update_values(2 * A)
    assert relative_residual(2 * A.conj().T, solver.rmatvec(b), b) <= 1e-8


@on_each_device
@pytest.mark.parametrize("A", [laplacian(40), with_dirichlet_rows(laplacian(40))])
def test_the_preconditioner_serves_the_methods_of_scipy(device, A):
    b, steps = random_vector(A), []
    solver = pykola.Solver(A, preconditioner="amg", device=device)
    M = solver.aspreconditioner()
    solver.update_values(5 * A)
    x, info = linalg.gmres(5 * A, b, M=M, rtol=1e-9, callback=steps.append, callback_type="pr_norm")
    assert info == 0 and len(steps) < 25 and relative_residual(5 * A, x, b) <= 1e-9


def test_the_preconditioner_of_a_direct_solve_is_the_inverse():
    A = with_dirichlet_rows(convection(10))
    b = random_vector(A)
    assert relative_residual(A, pykola.Solver(A, solver="direct").precondition(b), b) <= 1e-13


def test_is_the_inverse_for_scipy():
    A = laplacian(20)
    solver = pykola.Solver(A, rtol=1e-12)
    lowest = linalg.eigsh(A, 1, sigma=0, OPinv=solver.aslinearoperator())[0]
    assert lowest == pytest.approx(8 * np.sin(np.pi / 42) ** 2)
    assert linalg.cg(A, random_vector(A), M=solver, maxiter=2)[1] == 0


@packages("cupy")
def test_serves_the_methods_of_cupy(package):
    A = laplacian(40)
    b, matrix = random_vector(A), package.matrix(A)
    solver = pykola.Solver(matrix, preconditioner="amg")
    for M in solver, solver.aslinearoperator(), solver.aspreconditioner():
        x, _ = pytest.importorskip("cupyx.scipy.sparse.linalg").cg(matrix, package.array(b), M=M, maxiter=25)
        assert relative_residual(A, x, b) <= 1e-5


@packages()
@pytest.mark.parametrize(
    ("A", "method"),
    [(laplacian(12), "cg"), (sp.csr_matrix(laplacian(12) - sp.eye(144)), "minres"), (convection(12), "fgmres")],
)
def test_a_function_gets_arrays_of_the_kind_of_b_and_a_method_that_suits_it(package, A, method):
    b, matrix = random_vector(A), package.matrix(A)
    x, report = pykola.solve(lambda v: matrix @ v, package.array(b))
    assert report.solver == method and relative_residual(A, x, b) <= 1e-8


@on_each_device
def test_an_operator_may_take_the_preconditioner_of_a_matrix(device):
    A = laplacian(40)
    b = random_vector(A)
    inner = pykola.Solver(A, preconditioner="amg", device=device)
    outer = pykola.Solver(linalg.aslinearoperator(1.5 * A), preconditioner=inner.precondition, device=device)
    x, report = outer.solve(b)
    assert report.solver == "cg" and report.iterations < 25 and relative_residual(1.5 * A, x, b) <= 1e-8


def test_a_matrix_may_take_a_preconditioner_of_scipy():
    A = convection(20)
    _, report = pykola.solve(A, random_vector(A), preconditioner=linalg.splu(A.tocsc()).solve)
    assert (report.preconditioner, report.iterations) == ("user", 1)


def test_a_complex_operator_is_transposed_through_its_adjoint():
    A = convection(8) * (1 + 0.3j)
    b = random_vector(A)
    assert relative_residual(A.T, pykola.solve(linalg.aslinearoperator(A), b, transposed=True)[0], b) <= 1e-8


@on_each_device
def test_the_exception_of_a_function_reaches_the_caller_and_the_solver_survives(device):
    A, failures = laplacian(20), [ZeroDivisionError]

    def listen(iteration, _):
        if iteration == 3 and failures:
            raise failures.pop()

    solver = pykola.Solver(A, preconditioner="jacobi", callback=listen, device=device)
    with pytest.raises(ZeroDivisionError):
        solver.solve(random_vector(A))
    assert solver.solve(random_vector(A))[1].converged
    with pytest.raises(ValueError, match="returned 2 numbers"):
        pykola.solve(lambda v: v[:2], np.ones(5), device=device)
    with pytest.raises(ValueError, match="entries"):
        pykola.solve(lambda v: v, np.ones(5), preconditioner="amg", device=device)


def test_a_callback_cannot_change_the_solver_that_calls_it():
    A = laplacian(10)
    for misuse in (lambda s: s.solve(np.ones(100))), (lambda s: s.update_values(A)), (lambda s: s.set_options(rtol=1)):
        box = []
        box.append(pykola.Solver(A, callback=lambda *_, misuse=misuse, box=box: misuse(box[0])))
        with pytest.raises(RuntimeError, match="callback"):
            box[0].solve(np.ones(100))


@packages("cupy", "torch")
@pytest.mark.parametrize("is_made_on_it", [True, False])
def test_works_after_what_is_queued_on_the_callers_stream(package, is_made_on_it):
    if package.device == "cpu":
        pytest.skip("a CPU has no streams")
    module, A = package.module(), laplacian(100)
    b, matrix = random_vector(A), package.matrix(A)
    given, square = package.array(b), package.array(np.eye(8000))
    solver = pykola.Solver(matrix, preconditioner="amg")
    expected = to_numpy(solver.precondition(given))
    with module.cuda.Stream(non_blocking=True) if package.name == "cupy" else module.cuda.stream(module.cuda.Stream()):
        if is_made_on_it:
            solver = pykola.Solver(matrix, preconditioner="amg")
        for _ in range(2):
            assert relative_residual(A, solver @ ((square @ square)[0, 0] * given), b) <= 1e-8
            assert np.array_equal(to_numpy(solver.precondition((square @ square)[0, 0] * given)), expected)


@packages("cupy")
def test_follows_its_arrays_to_the_gpu_unless_it_was_given_a_device(package):
    A, b = laplacian(3), np.ones(9)
    assert relative_residual(A, pykola.Solver(A) @ package.array(b), b) <= 1e-8
    with pytest.raises(ValueError, match='device="cuda:0"'):
        pykola.Solver(A, device="cpu").solve(package.array(b))
