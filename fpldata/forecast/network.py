"""A small neural network in numpy, so that neither training nor forecasting needs a library."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fpldata.forecast.arrays import Array, Columns

# Inputs are cut off here, in standard deviations, so an odd value cannot give a wild forecast.
INPUT_LIMIT = 6
BATCH_ROWS = 512

Link = Callable[[Array], Array]


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Array = odds / odds.sum(axis=1, keepdims=True)
    return chances


def exponential(scores: Array) -> Array:
    rates: Array = np.exp(scores.clip(-20, 2))
    return rates


@dataclass(frozen=True)
class Hyperparameters:
    link: Link
    hidden: tuple[int, ...]
    members: int
    epochs: int
    learning_rate: float
    weight_decay: float


@dataclass(frozen=True)
class Ensemble:
    """Networks of one shape, averaged. Each is a list: a direct path, then weights and biases."""

    link: Link
    inputs: tuple[str, ...]  # The features' names, in the order of the weights.
    centre: Array
    spread: Array
    members: list[list[Array]]

    def predict(self, features: Columns) -> Array:
        scaled = standardised(stack_inputs(features, self.inputs), self.centre, self.spread)
        mean: Array = np.mean([self.link(forward(m, scaled)[-1]) for m in self.members], axis=0)
        return mean.astype(np.float64)


def stack_inputs(features: Columns, names: tuple[str, ...]) -> Array:
    if differing := features.keys() ^ set(names):
        raise ValueError(f"Run train_forecast: the model and the code differ in {differing}.")
    return np.stack([features[name] for name in names], axis=1, dtype=np.float32)


def standardised(inputs: Array, centre: Array, spread: Array) -> Array:
    scaled: Array = ((inputs - centre) / spread).clip(-INPUT_LIMIT, INPUT_LIMIT)
    return scaled.astype(np.float32, copy=False)


def forward(network: list[Array], inputs: Array) -> list[Array]:
    """Every layer's values, from the inputs to the scores."""
    direct, *hidden, last_weights, last_bias = network
    layers = [inputs]
    for weights, bias in zip(hidden[::2], hidden[1::2], strict=True):
        layers.append(np.maximum(layers[-1] @ weights + bias, 0))
    return [*layers, layers[-1] @ last_weights + last_bias + inputs @ direct]


def gradients(network: list[Array], layers: list[Array], error: Array) -> list[Array]:
    """`error` is the loss's gradient by the scores."""
    direct = layers[0].T @ error
    found: list[Array] = []
    for depth in reversed(range(len(layers) - 1)):
        found = [layers[depth].T @ error, error.sum(axis=0), *found]
        if depth:
            error = (error @ network[1 + 2 * depth].T) * (layers[depth] > 0)
    return [direct, *found]


def fit(settings: Hyperparameters, features: Columns, targets: Array, weights: Array) -> Ensemble:
    """By maximum likelihood. `weights` has a row for each target's row, or a cell for each cell."""
    names = tuple(sorted(features))
    inputs = stack_inputs(features, names)
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0).clip(0.15)
    scaled = standardised(inputs, centre, spread)
    targets, weights = targets.astype(np.float32), (weights / weights.mean()).astype(np.float32)
    members = [
        fit_member(settings, scaled, targets, weights, np.random.default_rng(seed))
        for seed in range(settings.members)
    ]
    return Ensemble(settings.link, names, centre, spread, members)


def untrained(sizes: list[int], means: Array, random: np.random.Generator) -> list[Array]:
    network = [np.zeros((sizes[0], sizes[-1]))]
    for before, after in pairwise(sizes):
        network += [random.normal(0, before**-0.5, (before, after)), np.zeros(after)]
    network[-2:] = network[-2] / 10, np.log(means + 1e-4)
    return [part.astype(np.float32) for part in network]


def fit_member(
    settings: Hyperparameters,
    inputs: Array,
    targets: Array,
    weights: Array,
    random: np.random.Generator,
) -> list[Array]:
    """AdamW, with a rate that falls to nothing."""
    sizes = [inputs.shape[1], *settings.hidden, targets.shape[1]]
    network = untrained(sizes, targets.mean(axis=0), random)
    momenta = [np.zeros_like(part) for part in network]
    variances = [np.zeros_like(part) for part in network]
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in np.array_split(random.permutation(len(inputs)), -(-len(inputs) // BATCH_ROWS))
    ]
    for step, batch in enumerate(batches, 1):
        layers = forward(network, inputs[batch])
        # Both links are canonical, so this is the gradient of the log-likelihood.
        error = (settings.link(layers[-1]) - targets[batch]) * weights[batch] / len(batch)
        rate = settings.learning_rate * min(step / 30, 1 - step / len(batches))
        slopes = gradients(network, layers, error)
        for part, slope, momentum, variance in zip(
            network, slopes, momenta, variances, strict=True
        ):
            # The tiny constants keep dead units out of subnormal numbers, which are very slow.
            momentum += 0.1 * (slope - momentum + 1e-12)
            variance += 0.01 * (slope * slope - variance + 1e-14)
            if part.ndim == 2:
                part *= 1 - rate * settings.weight_decay
            part -= rate * momentum / np.sqrt(variance / (1 - 0.99**step))
    return network
