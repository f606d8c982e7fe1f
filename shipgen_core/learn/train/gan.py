"""Training a GAN with the non-saturating loss, by the paper's recipe or ours.

Ours adds a lazy zero-centred gradient penalty, an energy distance, mixup between neighbouring
shapes, and an exponential moving average of the generator.
"""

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
from .plans import GanPlan

TORCH = Operations(
    lambda x: functional.leaky_relu(x, LEAK), lambda x: x.amax(-2), lambda x: torch.cat(x, -1)
)
_NEIGHBOURS = 6  # a real shape is mixed with one of so many nearest
_MIXUP = 0.35  # the greatest share of that neighbour
_PENALTY_WEIGHT = 0.1  # on the discriminator's gradient
_PENALTY_INTERVAL = 4  # steps
_ENERGY_WEIGHT = 5.0
Networks = tuple[Weights, Weights]  # the generator and the discriminator
Discriminate = Callable[[Weights, torch.Tensor, np.random.Generator], torch.Tensor]


def initial_networks(plan: GanPlan, code: int, rng: np.random.Generator) -> Networks:
    """A fresh generator and discriminator, for a constructor whose codes are this long."""
    outputs = 3 * POINTS if plan.raw else code
    inputs = 3 if plan.raw else 6  # for each point
    extras = 0 if plan.raw else code
    generator = layers([LATENT, *plan.generator, outputs], rng)
    return generator, pointnet_layers([inputs, *plan.each], extras, [*plan.head, 1], rng)


def _discriminator_pass(plan: GanPlan, constructor: Constructor) -> Discriminate:
    """It sees a few of a cloud's points at a time; in our recipe, also where on the sphere each
    began, and the code that moved them."""
    modes = torch.tensor(constructor.modes[:, 2:]).unflatten(1, (-1, 3))
    modes = modes / modes.square().sum(0).mean().sqrt()
    places = torch.tensor(sphere().places)

    def discriminate(
        weights: Weights, outputs: torch.Tensor, rng: np.random.Generator
    ) -> torch.Tensor:
        some = rng.choice(POINTS if plan.raw else len(places), plan.seen, replace=False)
        if plan.raw:
            return pointnet(weights, outputs.unflatten(1, (-1, 3))[:, some], outputs[:, :0], TORCH)
        moves = (outputs @ modes[:, some].flatten(1)).unflatten(1, (-1, 3))
        points = torch.cat([moves, places[some].float().expand_as(moves)], -1)
        return pointnet(weights, points, outputs, TORCH)

    return discriminate


def _real_sampler(real: np.ndarray, plan: GanPlan) -> Callable[[np.random.Generator], torch.Tensor]:
    """Batches of real shapes. Codes blend with their neighbours, so none is learned by heart."""
    table = torch.tensor(real, dtype=torch.float32)
    if plan.raw:
        return lambda rng: table[rng.integers(len(table), size=plan.batch)]
    distinct = table.unique(dim=0)
    count = plan.batch
    kept = min(_NEIGHBOURS + 1, len(distinct))
    near = torch.cat([(-torch.cdist(part, distinct)).topk(kept)[1] for part in table.split(1000)])

    def sample(rng: np.random.Generator) -> torch.Tensor:
        rows = rng.integers(len(table), size=count)
        share = rng.uniform(0, _MIXUP, (count, 1))
        others = distinct[near[rows, rng.integers(kept, size=count)]]
        return table[rows].lerp(others, torch.tensor(share).float())

    return sample


def _energy_distance(fake: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
    """The energy distance between two batches, less a constant. It guards against collapse."""
    some, others = fake.chunk(2)
    return 2 * torch.cdist(fake, real).mean() - torch.cdist(some, others).mean()


def _optimiser(plan: GanPlan, weights: dict[str, Any]) -> torch.optim.Optimizer:
    if plan.raw:
        return torch.optim.Adagrad(weights.values())
    return torch.optim.Adam(weights.values(), betas=(0.5, 0.99), fused=True)


def _learning_rate(plan: GanPlan, progress: float) -> float:
    """The paper's drops after two thirds of the steps, and ours decays over the second half."""
    if plan.raw:
        return plan.rate * (1 if progress <= 2 / 3 else 0.1)
    return plan.rate * min(1, 2.05 - 2 * progress)


def _update(optimiser: torch.optim.Optimizer, loss: torch.Tensor, rate: float) -> None:
    optimiser.zero_grad()
    loss.backward(inputs=optimiser.param_groups[0]["params"])
    optimiser.param_groups[0]["lr"] = rate
    optimiser.step()


def _discriminator_loss(logits: torch.Tensor, inputs: torch.Tensor) -> torch.Tensor:
    """For real and then fake inputs; with the gradient penalty, if they require a gradient."""
    real, fake = logits.chunk(2)
    loss = functional.softplus(-real).mean() + functional.softplus(fake).mean()
    if not inputs.requires_grad:
        return loss
    (gradient,) = torch.autograd.grad(logits.sum(), inputs, create_graph=True)
    return loss + _PENALTY_WEIGHT * _PENALTY_INTERVAL * gradient.square().sum(1).mean()


def train_gan(
    start: Networks,
    real: np.ndarray,
    constructor: Constructor,
    plan: GanPlan,
    steps: int,
    seed: int,
    checkpoint: Checkpoint,
) -> Job[Networks]:
    """Train both, once each per step, on (n, outputs) real shapes."""
    generator, discriminator = map(trainable, start)
    average = trainable(start[0])
    discriminate = _discriminator_pass(plan, constructor)
    sample_real = _real_sampler(real, plan)
    optimisers = [_optimiser(plan, generator), _optimiser(plan, discriminator)]
    tensors = {f"average.{name}": weight for name, weight in average.items()}
    for number, weights in enumerate((generator, discriminator)):
        state = weights | moments(optimisers[number], weights)
        tensors |= {f"{number}.{name}": tensor for name, tensor in state.items()}

    for step in range(checkpoint.restore("gan", tensors) + 1, steps + 1):
        rng = np.random.default_rng([seed, step])
        rate = _learning_rate(plan, step / steps)
        latents = torch.tensor(rng.standard_normal((plan.batch, LATENT), dtype=np.float32))
        fake = dense(generator, latents, TORCH)
        batch = sample_real(rng)

        penalised = not plan.raw and step % _PENALTY_INTERVAL == 0
        both = torch.cat([batch, fake.detach()]).requires_grad_(penalised)
        loss = _discriminator_loss(discriminate(discriminator, both, rng), both)
        _update(optimisers[1], loss, rate)

        loss = functional.softplus(-discriminate(discriminator, fake, rng)).mean()
        if not plan.raw:
            loss = loss + _ENERGY_WEIGHT * _energy_distance(fake, batch)
        _update(optimisers[0], loss, rate)
        with torch.no_grad():
            for name, weight in average.items():
                weight.lerp_(generator[name], 1 if plan.raw else min(40 / steps, 1))
        checkpoint.save("gan", tensors, step, steps)
        yield Progress("Training the GAN", step, steps)
    return trained(average), trained(discriminator)
