"""A single decision tree at every size from one fit.

Stopping at the first node with under `min_samples_split` rows gives the tree that would be grown with that limit.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import BaseDecisionTree, DecisionTreeRegressor

from reporter.models.setting import Setting
from reporter.models.training import Training

# On a grid of this many steps per unit, sums are exact, so the target's unit cannot tip a tie between two splits.
GRID_STEPS = 2**18
# In place of a leaf's children.
NO_CHILD = -1


class TreePath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        smallest = int(min(setting["min_samples_split"] for setting in settings))
        targets = training.targets(setting.scale for setting in settings)
        self.trees = {scale: GrownTree(training.matrix, y, smallest) for scale, y in targets.items()}

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        leaves = {scale: self.trees[scale].leaves_of(matrix) for scale in {setting.scale for setting in settings}}
        predictions = []
        for setting in settings:
            values = self.trees[setting.scale].values_when_pruned(setting["min_samples_split"])
            predictions.append(values[leaves[setting.scale]].T)
        return np.array(predictions)


class GrownTree:
    """scikit-learn's tree as plain arrays with one entry per node, which can be saved."""

    def __init__(self, matrix: np.ndarray, y: np.ndarray, min_samples_split: int) -> None:
        estimator = DecisionTreeRegressor(min_samples_split=min_samples_split, random_state=0)
        nodes = estimator.fit(matrix, np.round(y * GRID_STEPS) / GRID_STEPS).tree_
        self._copy_splits(estimator)
        # Leaves get their true means, not those on the grid.
        leaves = estimator.apply(matrix)
        counts = np.bincount(leaves, minlength=nodes.node_count)
        sums = np.bincount(leaves, weights=y, minlength=nodes.node_count)
        self.means = np.where(counts, sums / counts.clip(min=1), nodes.value[:, 0, 0])

    def _copy_splits(self, estimator: BaseDecisionTree) -> None:
        nodes = estimator.tree_
        self.left, self.right = nodes.children_left.copy(), nodes.children_right.copy()
        self.feature, self.threshold = nodes.feature.copy(), nodes.threshold.copy()
        self.gaps_go_left = nodes.missing_go_to_left.astype(bool)
        self.rows = nodes.n_node_samples.copy()
        self.depth = int(nodes.max_depth)

    def leaves_of(self, matrix: np.ndarray) -> np.ndarray:
        reached = np.zeros(len(matrix), dtype=int)
        moving = np.arange(len(matrix))
        for _ in range(self.depth):
            moving = moving[self.left[reached[moving]] != NO_CHILD]
            nodes = reached[moving]
            values = matrix[moving, self.feature[nodes]]
            goes_left = np.where(np.isnan(values), self.gaps_go_left[nodes], values <= self.threshold[nodes])
            reached[moving] = np.where(goes_left, self.left[nodes], self.right[nodes])
        return reached

    def values_when_pruned(self, min_samples_split: float) -> np.ndarray:
        """For each node, the mean of its highest ancestor that is too small to split, or else its own."""
        too_small = np.flatnonzero((self.left != NO_CHILD) & (self.rows < min_samples_split))
        stops_at = np.arange(len(self.means))
        stops_at[self.left[too_small]] = too_small
        stops_at[self.right[too_small]] = too_small
        for _ in range(self.depth.bit_length()):  # each round doubles the distance climbed
            stops_at = stops_at[stops_at]
        return self.means[stops_at]
