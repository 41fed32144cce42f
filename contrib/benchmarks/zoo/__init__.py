"""Finite-element systems on unstructured meshes, and a benchmark over them."""
