"""A single decision tree at every size from one fit."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from reporter.models.setting import Prepared, ScaleName, Setting

# On this grid sums are exact, so the target's unit cannot tip a tie between two splits. Leaves get their true means.
GRID = 2**18


class TreePath:
    """Stopping at the first node with under `min_samples_split` rows gives the tree grown with that limit."""

    def __init__(self, prepared: Prepared, targets: dict[ScaleName, np.ndarray], settings: Sequence[Setting]) -> None:
        smallest = int(min(setting["min_samples_split"] for setting in settings))
        self.trees, self.means = {}, {}
        for scale, y in targets.items():
            tree = DecisionTreeRegressor(min_samples_split=smallest, random_state=0)
            leaves = tree.fit(prepared.matrix, np.round(y * GRID) / GRID).apply(prepared.matrix)
            counts, sums = (np.bincount(leaves, weights, tree.tree_.node_count) for weights in (None, y))
            self.trees[scale] = tree
            self.means[scale] = np.where(counts, sums / counts.clip(min=1), tree.tree_.value[:, 0, 0])

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        leaves = {scale: self.trees[scale].apply(matrix) for scale in {setting.scale for setting in settings}}
        return np.array([self._values(setting)[leaves[setting.scale]] for setting in settings])

    def _values(self, setting: Setting) -> np.ndarray:
        tree = self.trees[setting.scale].tree_
        stop = np.arange(tree.node_count)
        cut = np.flatnonzero((tree.children_left >= 0) & (tree.n_node_samples < setting["min_samples_split"]))
        stop[tree.children_left[cut]] = stop[tree.children_right[cut]] = cut
        for _ in range(int(tree.max_depth).bit_length()):  # each round doubles the distance climbed
            stop = stop[stop]
        values: np.ndarray = self.means[setting.scale][stop]
        return values
