"""Non-negative weights that sum to one, chosen for any metric from predictions on rows that were not fitted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reporter.models.setting import Setting
from reporter.tasks.metric import Metric

# Selection is repeated on resampled rows and averaged, so that a few wild rows cannot settle the weights.
RESAMPLES = 20
STEPS = 8
# A model with less weight than this is not worth running.
SMALLEST_WEIGHT = 0.05
# A series' blend is trusted in full if its gain over the smoothing, times the root of the cut-offs, reaches the first
# number. It always keeps the second share.
TRUSTED_GAIN, LEAST_TRUST = 0.5, 0.3


class _Piece(NamedTuple):
    """One fold's rows."""

    y: np.ndarray
    predictions: np.ndarray


def blend_weights(predictions: np.ndarray, y: np.ndarray, folds: list[slice], metric: Metric) -> np.ndarray:
    """`predictions` has the models on its first axis."""
    pieces = [_Piece(y[fold], predictions[..., fold]) for fold in folds]
    random = np.random.default_rng(0)
    weights = np.zeros(len(predictions))
    for _ in range(RESAMPLES):
        weights += _greedy_weights([_resampled(piece, random) for piece in pieces], metric) / RESAMPLES
    weights[weights < min(SMALLEST_WEIGHT, weights.max())] = 0
    weights /= weights.sum()

    # Where one model is plainly best, resampling only dilutes it.
    each_alone = np.eye(len(weights))
    loss, *losses_alone = _losses(pieces, np.vstack([weights, each_alone]), metric)
    return weights if loss <= min(losses_alone) else _greedy_weights(pieces, metric)


def hedged(
    weights: np.ndarray,
    settings: Sequence[Setting],
    predictions: np.ndarray,
    y: np.ndarray,
    metric: Metric,
    cut_offs: int,
) -> np.ndarray:
    """Drawn towards a series' smoothing, if it is among the settings, unless they beat it by much or often."""
    base = smoothing_among(settings)
    if base is None:
        return weights
    by_blend, by_base = metric(y, np.array([np.tensordot(weights, predictions, axes=1), predictions[base]]))
    trust = metric.gain(float(by_blend), float(by_base)) * cut_offs**0.5 / TRUSTED_GAIN
    if trust > 1 - SMALLEST_WEIGHT:
        return weights
    share = max(trust, LEAST_TRUST)
    return share * weights + (1 - share) * np.eye(len(weights))[base]


def smoothing_among(settings: Sequence[Setting]) -> int | None:
    return next((place for place, setting in enumerate(settings) if setting.learner.reads == "smoothing"), None)


def _resampled(piece: _Piece, random: np.random.Generator) -> _Piece:
    rows = random.choice(len(piece.y), len(piece.y))
    return _Piece(piece.y[rows], piece.predictions[..., rows])


def _greedy_weights(pieces: list[_Piece], metric: Metric) -> np.ndarray:
    """Adds, again and again, the model that most improves the average (Caruana's ensemble selection)."""
    counts = np.zeros(len(pieces[0].predictions))
    steps = []
    for step in range(1, STEPS + 1):
        with_each_model = (counts + np.eye(len(counts))) / step
        losses = _losses(pieces, with_each_model, metric)
        counts[losses.argmin()] += 1
        steps.append((losses.min(), counts / step))
    _, best_weights = min(steps, key=lambda step: step[0])
    return best_weights


def _losses(pieces: list[_Piece], weights: np.ndarray, metric: Metric) -> np.ndarray:
    """The mean over the folds, for each row of weights."""
    scores = [metric(piece.y, np.tensordot(weights, piece.predictions, axes=1)) for piece in pieces]
    return metric.loss(np.mean(scores, axis=0))
