"""Carrying shares through a curve, such as the one from log-odds to a probability.

A row is compared with each background row in turn. The differences between their shares are
multiplied by the curve's slope between the two, and the results averaged (Chen, Lundberg and Lee,
2022). So they still sum to the answer, now less the background's mean answer.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.special import exprel, log_softmax

from workbench.model.reasons.game import Explainer, Game
from workbench.runtime.answer import TIE, Array

Outputs = Callable[[Array], Array]  # from rows to rows × outputs


def _mean_over_background(slopes: Array, shares: Array, of_background: Array) -> Array:
    """Rows × players. `slopes` are rows × background rows × the curve's inputs."""
    own = np.einsum("nk,nkp->np", slopes.sum(axis=1), shares)
    theirs = slopes.reshape(len(slopes), -1) @ of_background.reshape(-1, shares.shape[2])
    return (own - theirs) / len(of_background)


def through_softmax(inner: Explainer, scores: Outputs, game: Game) -> Explainer:
    """`inner` explains the `scores`."""
    theirs = log_softmax(scores(game.background), axis=1)

    def change(X: Array, shares: Array) -> Array:
        own = log_softmax(scores(X), axis=1)[:, None, :]
        by_class = []
        for position in range(theirs.shape[1]):
            # p(x) − p(b) is the sum over rivals r of p(x) r(b) − p(b) r(x), and the logarithms of
            # those two terms differ by the change in the class's lead over the rival.
            first = own[:, :, [position]] + theirs
            second = theirs[:, [position]] + own
            slopes = -np.exp(np.maximum(first, second)) * exprel(-np.abs(first - second))
            slopes[:, :, position] -= slopes.sum(axis=2)
            by_class.append(_mean_over_background(slopes, shares, inner.of_background))
        return np.stack(by_class, axis=1)

    return inner.then(change, game)


def through_curve(inner: Explainer, before: Outputs, after: Outputs, game: Game) -> Explainer:
    """`inner` explains `before`, of which `after` is any continuous function of the same shape."""
    theirs_before = before(game.background)
    theirs_after = after(game.background)
    least_run = TIE * np.abs(theirs_before).max()

    def change(X: Array, shares: Array) -> Array:
        run = before(X)[:, None, :] - theirs_before
        rise = after(X)[:, None, :] - theirs_after
        squared = (run**2).sum(axis=2, keepdims=True)
        is_apart = squared > least_run**2
        along = np.divide(run, squared, out=np.zeros_like(run), where=is_apart)
        by_output = []
        for position in range(run.shape[2]):
            # The least change to "it stays as it is" that gives the rise. With a number or two
            # classes, that is just rise / run.
            slopes = (rise - run)[:, :, [position]] * along
            slopes[:, :, [position]] += is_apart
            by_output.append(_mean_over_background(slopes, shares, inner.of_background))
        return np.stack(by_output, axis=1)

    return inner.then(change, game)
