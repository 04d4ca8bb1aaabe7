"""ProxiMAS as Gillot (2023) gives it, in plain torch: the peer for speed, and the
oracle.
"""

from collections.abc import Iterator
from typing import Any

import torch


def _project(W: Any, exact_ties: bool) -> Any:
    """Algorithm 3.4, vectorised."""
    squares, position = W * W, torch.empty(len(W), dtype=torch.int64, device=W.device)
    squares = (squares * 2**36).round() if exact_ties else squares
    scores = squares.sum(dim=0)
    for place in range(len(W)):
        node = int(scores.argmin())
        position[node], scores[node] = place, torch.inf
        scores -= squares[node]
    return W * (position[:, None] < position)


def iterates(G: Any, l1: float, rho: float, exact_ties: bool = False) -> Iterator[Any]:
    """The acyclic iterates with FISTA, from a float64 Gram matrix on any device.

    The first iterate is symmetric, and rounding errors break its ties unless
    `exact_ties`.
    """
    step, t = 1 / (float(torch.linalg.eigvalsh(G)[-1]) + rho), 1.0
    cyclic = ahead = acyclic = torch.zeros_like(G)
    while True:
        moved = ahead - step * (G @ ahead - G + rho * (ahead - acyclic))
        new = torch.nn.functional.softshrink(moved, step * l1).fill_diagonal_(0)
        t, before = (1 + (1 + 4 * t * t) ** 0.5) / 2, t
        cyclic, ahead = new, new + (before - 1) / t * (new - cyclic)
        acyclic = _project(cyclic, exact_ties)
        yield acyclic
