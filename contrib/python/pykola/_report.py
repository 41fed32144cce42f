"""How a solve went."""

import html
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import _c
from ._arrays import Array


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The outcome of one solve. Whatever the status, x is finite and `residual` is that of x."""

    status: str
    """"converged", "iteration_limit", "stagnated", "breakdown", "indefinite" or "not_finite"."""
    cause: str | None
    """Why it did not converge: "singular", "rounding", "diverged", "slow", "time_limit" or "unknown"."""
    iterations: int
    residual: float
    """‖b − Ax‖, recomputed."""
    relative_residual: float
    history: np.ndarray
    """Relative residuals before the first iteration and after each. Those between the two ends are estimates."""
    solver: str
    preconditioner: str
    upkeep: str
    """What the solve did to its preconditioner: "keep", "refresh" or "rebuild"."""
    setup_seconds: float
    solve_seconds: float
    peak_bytes: int
    free_row: int | None
    """If the system is singular, a row that nothing holds."""
    free_motion: np.ndarray | None
    """If the system is singular, a vector that the matrix annihilates."""
    text: str
    """A summary of a few lines, with what was chosen and why."""

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(self.text)}</pre>{_plot(self.history)}'


class TracedReport(NamedTuple):
    """What stands for a Report while JAX traces, as under `jit` or `grad`. Its members are scalar arrays."""

    converged: Array
    iterations: Array
    relative_residual: Array


class ConvergenceError(RuntimeError):
    """A solve did not converge. `x` is the best that it found, and `report` says why."""

    def __init__(self, report: Report, x: Array) -> None:
        super().__init__(report, x)
        self.report = report
        self.x = x

    def __str__(self) -> str:
        return f"the solve did not converge.\n{self.report}"


def read_report(report: _c.Report, free_motion: np.ndarray | None) -> Report:
    return Report(
        status=_c.VERDICTS[report.verdict],
        cause=None if report.cause == b"none" else report.cause.decode(),
        iterations=report.iterations,
        residual=report.residual,
        relative_residual=report.relative_residual,
        history=np.array(report.relative_residuals[: report.iterations + 1]),
        solver=report.solver.decode(),
        preconditioner=report.preconditioner.decode(),
        upkeep=report.upkeep.decode(),
        setup_seconds=report.setup_seconds,
        solve_seconds=report.solve_seconds,
        peak_bytes=report.peak_bytes,
        free_row=None if report.free_row < 0 else report.free_row,
        free_motion=free_motion,
        text=report.text.decode(),
    )


def _plot(history: np.ndarray) -> str:
    """The residuals on a logarithmic scale, as SVG."""
    steps = np.flatnonzero(np.isfinite(history) & (history > 0))
    if len(steps) < 2:
        return ""
    decades = np.log10(history[steps])
    top, bottom = np.floor(decades.max()) + 1, np.floor(decades.min())
    xs, ys = 50 + 300 * steps / steps[-1], 10 + 100 * (top - decades) / (top - bottom)
    points = " ".join(dict.fromkeys(f"{x:.0f},{y:.0f}" for x, y in zip(xs, ys, strict=True)))
    return (
        '<svg width="360" height="130" font-size="11" text-anchor="end" fill="currentColor" role="img" '
        'aria-label="Relative residual by iteration"><path d="M50 10V110H350" fill="none" stroke="gray"/>'
        f'<polyline points="{points}" fill="none" stroke="#1f77b4" stroke-width="2"/>'
        f'<text x="45" y="15">1e{top:.0f}</text><text x="45" y="110">1e{bottom:.0f}</text>'
        f'<text x="350" y="125">{steps[-1]} iterations</text></svg>'
    )
