"""Edge and face elements from NGSolve, whose own interpolations check those that Kola makes."""

import numpy as np
import pykola
import pytest
import scipy.sparse as sp
from systems import on_each_device, packages, random_vector, relative_residual

ng = pytest.importorskip("ngsolve")


def to_scipy(matrix):
    rows, columns, values = map(np.array, matrix.COO())
    return sp.csr_matrix((values, (rows, columns)), shape=(matrix.height, matrix.width))


class Complex:
    """The de Rham complex of the lowest order on a cube."""

    def __init__(self):
        mesh = ng.Mesh(pytest.importorskip("netgen.csg").unit_cube.GenerateMesh(maxh=0.15))
        self.edges, self.faces = ng.HCurl(mesh, order=0), ng.HDiv(mesh, order=0)
        self.points = np.array([vertex.point for vertex in mesh.vertices])
        self.gradient = to_scipy(self.edges.CreateGradient()[0])
        self.curl = to_scipy(
            ng.ConvertOperator(self.edges, self.faces, trial_proxy=ng.curl(self.edges.TrialFunction()))
        )
        by_node = np.arange(self.points.size).reshape(3, -1).T.ravel()
        self.to_edges, self.to_faces = (
            to_scipy(ng.ConvertOperator(ng.VectorH1(mesh), space))[:, by_node] for space in (self.edges, self.faces)
        )

    def matrix(self, space, derivative):
        u, v = space.TnT()
        return to_scipy(ng.BilinearForm((derivative(u) * derivative(v) + u * v) * ng.dx).Assemble().mat)


@pytest.fixture(scope="module")
def cube():
    return Complex()


def iterations(A, convert=np.asarray, **hints):
    b = random_vector(A)
    x, report = pykola.solve(A, convert(b), auto={"direct": False}, **hints)
    assert report.preconditioner == "auxiliary" and relative_residual(A, x, b) <= 1e-8
    return report.iterations


@on_each_device
def test_coordinates_do_as_well_as_the_true_interpolations(cube, device):
    A = cube.matrix(cube.edges, ng.curl)
    from_points = iterations(A, gradient=cube.gradient, coordinates=cube.points, device=device)
    assert from_points <= 30
    assert (
        abs(iterations(A, gradient=cube.gradient, edge_interpolation=cube.to_edges, device=device) - from_points) <= 2
    )

    A = cube.matrix(cube.faces, ng.div)
    from_points = iterations(A, curl=cube.curl, gradient=cube.gradient, coordinates=cube.points, device=device)
    assert from_points <= 30
    given = {"edge_interpolation": cube.to_edges, "face_interpolation": cube.to_faces}
    assert abs(iterations(A, curl=cube.curl, device=device, **given) - from_points) <= 2


@packages()
def test_a_real_gradient_of_any_package_serves_a_complex_matrix(cube, package):
    A = cube.matrix(cube.edges, ng.curl)
    hints = {"gradient": package.matrix(cube.gradient), "coordinates": package.array(cube.points)}
    assert iterations(sp.csr_matrix(A + 0.01j * sp.diags(A.diagonal())), package.array, **hints) <= 30


def test_names_the_hint_that_is_missing(cube):
    A = cube.matrix(cube.edges, ng.curl)
    with pytest.raises(ValueError, match="gradient with coordinates"):
        pykola.Solver(A, gradient=cube.gradient)
    with pytest.raises(TypeError, match="sparse"):
        pykola.Solver(A, gradient=cube.gradient.toarray(), coordinates=cube.points)
