"""A single decision tree at every size from one fit.

Stopping at the first node with under `min_samples_split` rows gives the tree that would be grown with that limit.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from reporter.models.setting import Setting
from reporter.models.training import Training

# On a grid of this many steps per unit, sums are exact, so the target's unit cannot tip a tie between two splits.
GRID_STEPS = 2**18


class TreePath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        smallest = int(min(setting["min_samples_split"] for setting in settings))
        targets = training.targets(setting.scale for setting in settings)
        self.trees = {scale: _GrownTree(training.matrix, y, smallest) for scale, y in targets.items()}

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        leaves = {scale: self.trees[scale].leaves_of(matrix) for scale in {setting.scale for setting in settings}}
        predictions = []
        for setting in settings:
            values = self.trees[setting.scale].values_when_pruned(setting["min_samples_split"])
            predictions.append(values[leaves[setting.scale]])
        return np.array(predictions)


class _GrownTree:
    def __init__(self, matrix: np.ndarray, y: np.ndarray, min_samples_split: int) -> None:
        self.estimator = DecisionTreeRegressor(min_samples_split=min_samples_split, random_state=0)
        self.estimator.fit(matrix, np.round(y * GRID_STEPS) / GRID_STEPS)
        nodes = self.estimator.tree_
        # Leaves get their true means, not those on the grid.
        leaves = self.leaves_of(matrix)
        counts = np.bincount(leaves, minlength=nodes.node_count)
        sums = np.bincount(leaves, weights=y, minlength=nodes.node_count)
        self.means = np.where(counts, sums / counts.clip(min=1), nodes.value[:, 0, 0])

    def leaves_of(self, matrix: np.ndarray) -> np.ndarray:
        return self.estimator.apply(matrix)

    def values_when_pruned(self, min_samples_split: float) -> np.ndarray:
        """For each node, the mean of its highest ancestor that is too small to split, or else its own."""
        nodes = self.estimator.tree_
        has_children = nodes.children_left >= 0
        too_small = np.flatnonzero(has_children & (nodes.n_node_samples < min_samples_split))
        stops_at = np.arange(nodes.node_count)
        stops_at[nodes.children_left[too_small]] = too_small
        stops_at[nodes.children_right[too_small]] = too_small
        for _ in range(int(nodes.max_depth).bit_length()):  # each round doubles the distance climbed
            stops_at = stops_at[stops_at]
        return self.means[stops_at]
