"""Solves under torch.autograd. For x = A⁻¹b and a gradient g of x, that of b is λ = A⁻ᴴg, and that of aᵢⱼ is
−λᵢ conj(xⱼ)."""

from typing import TYPE_CHECKING, Any

import torch

from ._arrays import PYTORCH, Array, kind_of
from ._engine import Values
from ._report import Report

if TYPE_CHECKING:
    from ._solver import Solver


def _rows_and_columns(solver: "Solver", device: Any) -> tuple[Array, Array]:
    def indices(name: str) -> Array:
        return torch.as_tensor(solver._arrays[name], device=device)

    columns = indices("columns")
    if "rows" in solver._arrays:
        return indices("rows"), columns
    return torch.repeat_interleave(indices("offsets").diff(), output_size=len(columns)), columns


class _Solve(torch.autograd.Function):
    @staticmethod
    def forward(
        node: Any, _: Array, b: Array, solver: "Solver", values: Values | None, x0: Array, transposed: bool
    ) -> tuple[Array, Report]:
        x, report = solver._solve_now(values, b, x0, transposed)
        node.solver, node.values, node.transposed = solver, values, transposed
        node.save_for_backward(x if node.needs_input_grad[0] else None)
        return x, report

    @staticmethod
    def backward(node: Any, gradient: Array, _: None) -> tuple[Array, ...]:
        """It is made of differentiable steps, so that second derivatives work too."""
        of_b = node.solver._solve_column(node.values, gradient.conj(), None, not node.transposed)[0].conj()
        of_values = None
        if node.needs_input_grad[0]:
            (x,) = node.saved_tensors
            rows, columns = _rows_and_columns(node.solver, x.device)[:: -1 if node.transposed else 1]
            of_values = (-of_b[rows] * x[columns].conj()).to(node.values.array.device)
        return of_values, of_b, None, None, None, None


def solve(solver: "Solver", values: Values | None, b: Array, x0: Array, transposed: bool) -> tuple[Array, Report]:
    tensor = values.array if values is not None and kind_of(values.array) is PYTORCH else None
    if kind_of(b) is not PYTORCH:
        raise TypeError("the matrix's values require a gradient, so b must be a tensor too.")
    if tensor is not None and tensor.requires_grad and solver._ranks is not None:
        raise ValueError("on several ranks, a solve is differentiable in b alone. Detach the matrix's values.")
    x, report = _Solve.apply(tensor, b, solver, values, x0, transposed)
    return x, report
