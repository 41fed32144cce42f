"""The stiffest beam that 40% of a rectangle's material makes, by SIMP (Bendsøe, Structural Optimization 1, 1989).

    python topology_optimization.py [CELLS_HIGH] [STEPS]

PyTorch differentiates the compliance through Kola's solve, on a GPU if there is one. It draws topology.png.
"""

import sys

import numpy as np
import pykola
import torch
from matplotlib import pyplot

VOLUME = 0.4


def element_stiffness(poisson: float = 0.3) -> np.ndarray:
    """Of a bilinear unit square in plane stress, with its corners in the order (0, 0), (1, 0), (0, 1), (1, 1)."""
    material = np.array([[1, poisson, 0], [poisson, 1, 0], [0, 0, (1 - poisson) / 2]]) / (1 - poisson**2)
    gauss = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)
    stiffness = np.zeros((8, 8))
    for x in gauss:
        for y in gauss:
            strain = np.zeros((3, 8))
            strain[0, ::2] = strain[2, 1::2] = np.kron([1 - y, y], [-1, 1])
            strain[1, 1::2] = strain[2, ::2] = np.kron([-1, 1], [1 - x, x])
            stiffness += strain.T @ material @ strain / 4
    return stiffness


class Beam:
    """The right half of a simply supported beam, with a load at the middle of its top."""

    def __init__(self, high: int, long: int, device: str) -> None:
        nodes = np.arange((high + 1) * (long + 1)).reshape(high + 1, long + 1)
        corners = np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, :-1], nodes[1:, 1:]], -1).reshape(-1, 4)
        unknowns = np.stack([2 * corners, 2 * corners + 1], -1).reshape(-1, 8)
        rows, columns = np.repeat(unknowns, 8, 1), np.tile(unknowns, 8)
        is_fixed = np.zeros(2 * nodes.size, bool)
        is_fixed[2 * nodes[:, 0]] = is_fixed[2 * nodes[0, -1] + 1] = True
        is_kept = (rows == columns) | ~(is_fixed[rows] | is_fixed[columns])
        self.elements = torch.tensor(element_stiffness().ravel() * is_kept, device=device)
        self.load = torch.zeros(2 * nodes.size, dtype=torch.float64, device=device)
        self.load[2 * nodes[-1, 0] + 1] = -1
        points = np.stack(np.divmod(nodes.ravel(), long + 1)[::-1], 1)
        self.solver = pykola.Solver(pykola.COO(self.elements, rows, columns, len(self.load)), coordinates=points)

    def compliance(self, density: torch.Tensor) -> torch.Tensor:
        modulus = 1e-6 + density.reshape(-1, 1) ** 3
        displacement, _ = self.solver.solve(self.load, values=modulus * self.elements)
        return self.load @ displacement


def smoothed(design: torch.Tensor) -> torch.Tensor:
    """The density filter, which keeps members wider than a few cells."""
    reach = max(1, len(design) // 40)
    for _ in range(2):
        design = torch.nn.functional.avg_pool2d(design[None], 2 * reach + 1, 1, reach, count_include_pad=False)[0]
    return design


def improved(design: torch.Tensor, gradient: torch.Tensor) -> torch.Tensor:
    """A step of the optimality criteria, with a bisection for the multiplier of the volume."""
    low, high = -30.0, 30.0
    for _ in range(40):
        middle = (low + high) / 2
        trial = (design * (-gradient).clamp(0).sqrt() * np.exp(-middle)).clamp(design - 0.2, design + 0.2).clamp(0, 1)
        low, high = (middle, high) if trial.mean() > VOLUME else (low, middle)
    return trial


def main(high: int = 60, steps: int = 60) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    beam = Beam(high, 3 * high, device)
    design = torch.full((high, 3 * high), VOLUME, dtype=torch.float64, device=device)
    history = []
    for step in range(steps):
        compliance = beam.compliance(smoothed(design.requires_grad_()))
        (gradient,) = torch.autograd.grad(compliance, design)
        design = improved(design.detach(), gradient)
        history.append(compliance.item())
        print(f"step {step:3}: compliance {history[-1]:.2f}")
    assert history[-1] < history[0] / 2

    half = smoothed(design).cpu().numpy()
    pyplot.imsave("topology.png", np.hstack([half[:, ::-1], half]), cmap="gray_r", origin="lower", vmin=0, vmax=1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
