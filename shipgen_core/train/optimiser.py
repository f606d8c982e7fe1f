"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances.

On these small networks it reaches Adam's final loss in a fraction of the time. Its state is a
flat dictionary of tensors, which makes a checkpoint a plain `.npz`.
"""

import torch

_MOMENTUM, _MEMORY = 0.95, 0.99
_REFRESH = 25  # steps between updates of the eigenbases
_DECAY = 0.02


def initial_state(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    state = {}
    for name, weight in weights.items():
        state[f"{name}.mean"] = torch.zeros_like(weight)
        state[f"{name}.square"] = torch.zeros_like(weight)
        for axis, size in enumerate(weight.shape if weight.ndim == 2 else ()):
            state[f"{name}.basis{axis}"] = torch.eye(size, device=weight.device)
            state[f"{name}.covariance{axis}"] = torch.zeros(size, size, device=weight.device)
    return state


def _refresh(state: dict[str, torch.Tensor], name: str, axis: int) -> None:
    """One step of power iteration, with the strongest directions first."""
    basis, covariance = state[f"{name}.basis{axis}"], state[f"{name}.covariance{axis}"]
    turned = covariance @ basis + 1e-6 * covariance.trace() * basis + 1e-30 * basis
    order = (basis * turned).sum(0).argsort(descending=True)
    state[f"{name}.square"] = state[f"{name}.square"].index_select(axis, order)
    basis.copy_(torch.linalg.qr(turned[:, order]).Q)


@torch.no_grad()
def update(
    weights: dict[str, torch.Tensor], state: dict[str, torch.Tensor], rate: float, step: int
) -> None:
    """Move the weights against their gradients, and clear those. `step` counts from 1."""
    scale = rate * (1 - _MEMORY**step) ** 0.5 / (1 - _MOMENTUM**step)
    for name, weight in weights.items():
        gradient, weight.grad = weight.grad, None
        assert gradient is not None
        mean = state[f"{name}.mean"].lerp_(gradient, 1 - _MOMENTUM)
        if weight.ndim == 1:
            square = state[f"{name}.square"].lerp_(gradient.square(), 1 - _MEMORY)
            weight.addcdiv_(mean, square.sqrt().add_(1e-10), value=-scale)
            continue
        left, right = state[f"{name}.basis0"], state[f"{name}.basis1"]
        square = state[f"{name}.square"].lerp_((left.T @ gradient @ right).square_(), 1 - _MEMORY)
        move = left @ ((left.T @ mean @ right) / square.sqrt().add_(1e-10)) @ right.T
        weight.mul_(1 - rate * _DECAY).sub_(move.clamp_(-5, 5), alpha=scale)
        for axis, side in enumerate((gradient, gradient.T)):
            state[f"{name}.covariance{axis}"].addmm_(side, side.T, beta=_MEMORY)
            if step % _REFRESH == 0 or step < 5:
                _refresh(state, name, axis)
