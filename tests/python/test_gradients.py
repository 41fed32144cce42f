"""Against central differences, as torch.autograd.gradcheck and jax.test_util.check_grads take them."""

import gc

import numpy as np
import pykola
import pytest
from pykola._engine import Engine
from systems import (
    convection,
    hermitian,
    laplacian,
    packages,
    random_vector,
    relative_residual,
    to_numpy,
    with_dirichlet_rows,
)

for_small_matrices = pytest.mark.parametrize(
    "A",
    [laplacian(3), with_dirichlet_rows(laplacian(3)), convection(3), hermitian(3)],
    ids=["symmetric", "dirichlet", "unsymmetric", "hermitian"],
)


@pytest.fixture
def setups(monkeypatch):
    """Gains an entry for each new matrix and each change of values."""
    seen = []
    for name in "__init__", "update_values":
        original = getattr(Engine, name)
        monkeypatch.setattr(Engine, name, lambda *a, name=name, f=original: (seen.append(name), f(*a))[1])
    return seen


@packages("torch")
@for_small_matrices
@pytest.mark.parametrize("transposed", [False, True])
def test_torch_differentiates_twice(package, A, transposed):
    torch, solver = package.module(), pykola.Solver(package.matrix(A), rtol=1e-13)
    inputs = [package.array(part).requires_grad_() for part in (A.data, random_vector(A))]

    def solve(values, b):
        return solver.solve(b, values=values.clone(), transposed=transposed)[0]

    assert torch.autograd.gradcheck(solve, inputs, nondet_tol=1e-10)
    assert torch.autograd.gradgradcheck(solve, inputs, nondet_tol=1e-10, fast_mode=True)


@packages("torch")
@pytest.mark.parametrize("layout", ["to_sparse_csr", "to_sparse_coo"])
def test_torch_gives_a_sparse_tensor_the_gradient_of_a_dense_solve(package, layout):
    torch, A = package.module(), convection(4)
    dense, b = package.array(A.toarray()).requires_grad_(), package.array(random_vector(A))
    (expected,) = torch.autograd.grad(torch.linalg.solve(dense, b).square().sum(), dense)
    sparse = getattr(dense.detach(), layout)().requires_grad_()
    pykola.solve(sparse, b, rtol=1e-12)[0].square().sum().backward()
    assert torch.allclose(sparse.grad.to_dense(), expected * (dense != 0))


@packages("torch")
def test_torch_goes_back_through_solves_with_other_values(package):
    torch, A = package.module(), laplacian(4)
    solver, data = pykola.Solver(package.matrix(A), rtol=1e-13), package.array(A.data)

    def march(scale):
        x = package.array(np.ones(16))
        for step in range(3):
            solver.update_values(data * (scale + step))
            x = solver @ x
        return x

    assert torch.autograd.gradcheck(march, [package.array(np.array(2.0)).requires_grad_()], nondet_tol=1e-10)


@packages("torch")
def test_torch_refuses_to_go_back_to_values_that_were_overwritten(package):
    A = laplacian(4)
    values, b = package.array(A.data), package.array(np.ones(16)).requires_grad_()
    solver = pykola.Solver(package.matrix(A))
    x, _ = solver.solve(b, values=values)
    solver.update_values(values.mul_(2))
    with pytest.raises(RuntimeError, match="overwritten"):
        x.sum().backward()


@packages("torch", "jax")
def test_the_adjoint_solve_makes_no_setup(package, setups):
    module, A = package.module(), laplacian(10)
    values, b = package.array(A.data), package.array(random_vector(A))

    def loss(values):
        return (pykola.solve(pykola.CSR(values, A.indices, A.indptr), b)[0] ** 2).sum()

    if package.name == "torch":
        loss(values.requires_grad_()).backward()
    else:
        module.jit(module.grad(loss))(values).block_until_ready()
    assert setups == ["__init__"]


@packages("jax")
@for_small_matrices
@pytest.mark.parametrize("compiles", [False, True])
def test_jax_differentiates_forwards_and_backwards(package, A, compiles):
    jax, solver = package.module(), pykola.Solver(package.matrix(A), rtol=1e-13)

    def solve(values, b):
        return solver.solve(b, values=values)[0] + 2 * solver.solve(b, values=2 * values, transposed=True)[0]

    inputs = package.array(A.data), package.array(random_vector(A))
    with jax.default_device(inputs[0].device):
        pytest.importorskip("jax.test_util").check_grads(jax.jit(solve) if compiles else solve, inputs, order=1)


@packages("jax")
def test_jax_compiles_a_solve_with_any_matrix_of_that_shape(package):
    jax, A = package.module(), convection(5)
    b, solve = random_vector(A), package.module().jit(pykola.solve)
    for matrix in A, A.T.tocsr(), A[::-1, ::-1]:
        x, report = solve(package.matrix(matrix), package.array(b))
        assert report.converged and report.iterations > 0 and relative_residual(matrix, x, b) <= 1e-8
    hessian = jax.hessian(lambda b: b @ solve(package.matrix(A), b)[0])(package.array(b))
    inverse = np.linalg.inv(A.toarray())
    assert np.allclose(hessian, inverse + inverse.T)


@packages("jax")
def test_jax_maps_and_scans_and_leaves_the_solver_its_values(package):
    jax, A = package.module(), laplacian(5)
    solver, b = pykola.Solver(package.matrix(A)), package.array(random_vector(A))
    scales, x = package.array(np.array([1.0, 2.0, 4.0])), to_numpy(solver @ b)
    mapped = jax.vmap(lambda scale: solver.solve(b, values=scale * A.data)[0])(scales)
    scanned = jax.lax.scan(lambda _, scale: (0, solver.solve(b, values=scale * A.data)[0]), 0, scales)[1]
    assert np.allclose(mapped, [x, x / 2, x / 4]) and np.allclose(scanned, mapped)
    assert np.allclose(solver @ b, x) and np.allclose(jax.jit(solver.matvec)(b), x)


@packages("jax")
def test_jax_tells_of_a_failure(package):
    jax, A = package.module(), laplacian(20)
    b, options = package.array(random_vector(A)), {"preconditioner": "jacobi", "max_iterations": 2}
    assert not jax.jit(lambda b: pykola.solve(A, b, check=False, **options)[1].converged)(b)
    with pytest.raises(Exception, match="did not converge"):
        jax.jit(lambda b: pykola.solve(A, b, **options)[0])(b).block_until_ready()
    with pytest.raises(TypeError, match="values="):
        jax.jit(pykola.Solver(A).update_values)(A.data)


@packages("jax")
def test_the_caches_of_jax_do_not_keep_old_setups(package):
    jax, A = package.module(), laplacian(5)

    def engines_after_three_gradients():
        for _ in range(3):
            jax.grad(lambda b: pykola.solve(A, b)[0].sum())(package.array(np.ones(25))).block_until_ready()
        gc.collect()
        return sum(type(thing) is Engine for thing in gc.get_objects())

    assert engines_after_three_gradients() == engines_after_three_gradients()
