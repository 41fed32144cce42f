"""Unstructured meshes. Meshing is serial, and so repeats."""

from __future__ import annotations

import pickle
from collections.abc import Callable

import netgen.occ as occ
import ngsolve as ng
from scipy.optimize import brentq

from .shapes import Shape


def mesh_of(geometry: Callable[[], Shape], vertices: float, h: float | None = None) -> ng.Mesh:
    """A mesh of about so many vertices. Above 12,000 it is a coarser one refined once, above 90,000 twice."""
    shape, refine = geometry(), (vertices > 12_000) + (vertices > 90_000)
    volume, area = sum(s.mass for s in shape.solids), sum(f.mass for f in shape.faces)
    h = h or brentq(lambda t: volume / t**3 + (0.7 if volume else 1.15) * area / t**2 - vertices, 1e-6, 1e6)
    mesh = occ.OCCGeometry(shape, dim=3 if volume else 2).GenerateMesh(
        maxh=2**refine * h, optsteps3d=2, curvaturesafety=1.2, grading=0.5, closeedgefac=None
    )
    for _ in range(refine):
        mesh.Refine()
    return ng.Mesh(pickle.loads(pickle.dumps(mesh)))  # which forgets the coarser levels
