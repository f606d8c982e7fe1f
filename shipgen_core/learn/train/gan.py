"""The adversarial game, by the paper's recipe or ours."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ...geometry.sphere import sphere
from ...jobs import Job, Progress
from ..diffusion.network import Weights
from ..gan.boxed import POINTS
from ..gan.constructor import Constructor
from ..gan.networks import LATENT, LEAK, Operations, dense, layers, pointnet, pointnet_layers
from .checkpoint import Checkpoint, moments
from .descent import trainable, trained
from .plans import Contest

TORCH = Operations(
    lambda x: functional.leaky_relu(x, LEAK), lambda x: x.amax(-2), lambda x: torch.cat(x, -1)
)
_NEIGHBOURS, _BLEND = 6, 0.35  # a real shape is blended this far, at most, into one of its nearest
_PENALTY, _PENALISED = 0.1, 4  # on the discriminator's slope, in one step of so many
_SPREAD = 5.0  # the weight of the energy distance
Players = tuple[Weights, Weights]
Critic = Callable[[Weights, torch.Tensor, np.random.Generator], torch.Tensor]


def players(plan: Contest, code: int, rng: np.random.Generator) -> Players:
    """A fresh generator and discriminator, for a constructor whose codes are this long."""
    outputs, inputs, extras = (3 * POINTS, 3, 0) if plan.raw else (code, 6, code)
    generator = layers([LATENT, *plan.generator, outputs], rng)
    return generator, pointnet_layers([inputs, *plan.each], extras, [*plan.head, 1], rng)


def _critic(plan: Contest, constructor: Constructor) -> Critic:
    """It sees a few of a cloud's points at a time; in our recipe, also where on the sphere each
    began, and the code that moved them."""
    modes = torch.tensor(constructor.modes[:, 2:]).unflatten(1, (-1, 3))
    modes, places = modes / modes.square().sum(0).mean().sqrt(), torch.tensor(sphere().places)

    def critic(weights: Weights, outputs: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
        some = rng.choice(POINTS if plan.raw else len(places), plan.seen, replace=False)
        if plan.raw:
            return pointnet(weights, outputs.unflatten(1, (-1, 3))[:, some], outputs[:, :0], TORCH)
        moves = (outputs @ modes[:, some].flatten(1)).unflatten(1, (-1, 3))
        points = torch.cat([moves, places[some].float().expand_as(moves)], -1)
        return pointnet(weights, points, outputs, TORCH)

    return critic


def _dealer(real: np.ndarray, plan: Contest) -> Callable[[np.random.Generator], torch.Tensor]:
    """Batches of real shapes. Codes blend with their neighbours, so none is learned by heart."""
    table = torch.tensor(real, dtype=torch.float32)
    if plan.raw:
        return lambda rng: table[rng.integers(len(table), size=plan.batch)]
    distinct, count = table.unique(dim=0), plan.batch
    kept = min(_NEIGHBOURS + 1, len(distinct))
    near = torch.cat([(-torch.cdist(part, distinct)).topk(kept)[1] for part in table.split(1000)])

    def deal(rng: np.random.Generator) -> torch.Tensor:
        rows, share = rng.integers(len(table), size=count), rng.uniform(0, _BLEND, (count, 1))
        others = distinct[near[rows, rng.integers(kept, size=count)]]
        return table[rows].lerp(others, torch.tensor(share).float())

    return deal


def _energy(fake: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
    """The energy distance between two batches, less a constant. It guards against collapse."""
    some, others = fake.chunk(2)
    return 2 * torch.cdist(fake, real).mean() - torch.cdist(some, others).mean()


def contest(
    start: Players,
    real: np.ndarray,
    constructor: Constructor,
    plan: Contest,
    steps: int,
    seed: int,
    checkpoint: Checkpoint,
) -> Job[Players]:
    """Train both, once each per step, on (n, outputs) real shapes."""
    (generator, discriminator), average = map(trainable, start), trainable(start[0])
    critic, deal = _critic(plan, constructor), _dealer(real, plan)
    optimisers, tensors = [], {f"average.{name}": weight for name, weight in average.items()}
    for number, weights in enumerate((generator, discriminator)):
        kind: Any = torch.optim.Adagrad if plan.raw else torch.optim.Adam
        options = {} if plan.raw else {"betas": (0.5, 0.99), "fused": True}
        optimisers.append(kind(weights.values(), **options))
        state = weights | moments(optimisers[-1], weights)
        tensors |= {f"{number}.{name}": tensor for name, tensor in state.items()}

    def learn(player: int, loss: torch.Tensor, share: float) -> None:
        optimiser = optimisers[player]
        optimiser.zero_grad()
        loss.backward(inputs=optimiser.param_groups[0]["params"])
        decay = (1 if share <= 2 / 3 else 0.1) if plan.raw else min(1, 2.05 - 2 * share)
        optimiser.param_groups[0]["lr"] = plan.rate * decay
        optimiser.step()

    for step in range(checkpoint.restore("gan", tensors) + 1, steps + 1):
        rng = np.random.default_rng([seed, step])
        latents = torch.tensor(rng.standard_normal((plan.batch, LATENT), dtype=np.float32))
        fake, shown = dense(generator, latents, TORCH), deal(rng)
        penalised = not plan.raw and step % _PENALISED == 0
        both = torch.cat([shown, fake.detach()]).requires_grad_(penalised)
        verdicts = critic(discriminator, both, rng)
        true, false = verdicts.chunk(2)
        loss = functional.softplus(-true).mean() + functional.softplus(false).mean()
        if penalised:
            (slope,) = torch.autograd.grad(verdicts.sum(), both, create_graph=True)
            loss = loss + _PENALTY * _PENALISED * slope.square().sum(1).mean()
        learn(1, loss, step / steps)
        loss = functional.softplus(-critic(discriminator, fake, rng)).mean()
        learn(0, loss if plan.raw else loss + _SPREAD * _energy(fake, shown), step / steps)
        with torch.no_grad():
            for name, weight in average.items():
                weight.lerp_(generator[name], 1 if plan.raw else min(40 / steps, 1))
        checkpoint.save("gan", tensors, step, steps)
        yield Progress("Training the GAN", step, steps)
    return trained(average), trained(discriminator)
