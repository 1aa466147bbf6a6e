"""What a latitude and a longitude tell a tree: turned axes, and the targets of the nearest training rows."""

import numpy as np
from scipy.spatial import KDTree

from reporter.features.matrix import slices_of
from reporter.sampling import every_nth

NEIGHBOUR_COUNTS = (3, 10, 40)
FEWEST_LOCATED_ROWS = 2 * NEIGHBOUR_COUNTS[-1]
MOST_LANDMARKS = 100_000
QUERY_ROWS = 100_000
# Trees cut along the axes. Turned copies of the coordinates let them follow a coast or a road.
ANGLES = np.radians([30, 60, 120, 150])


def located_rows(coordinates: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.isfinite(coordinates).all(axis=1))


class Surroundings:
    # The turned axes, the neighbours' mean signal at each count, and their mean distance.
    width = len(ANGLES) + len(NEIGHBOUR_COUNTS) + 1

    def __init__(self, coordinates: np.ndarray, signal: np.ndarray) -> None:
        """`coordinates` has a column of latitudes and one of longitudes."""
        located = located_rows(coordinates)
        self.landmarks = located[every_nth(len(located), MOST_LANDMARKS)]
        self.signal = signal[self.landmarks]
        self.centre = np.median(coordinates[self.landmarks], axis=0)
        self.tree = KDTree(self._flattened(coordinates[self.landmarks]))

    def write(self, coordinates: np.ndarray, out: np.ndarray, are_training_rows: bool) -> None:
        """Fills `out`, which saves a copy of a large matrix."""
        points = self._flattened(coordinates)
        turned, nearby = out[:, : len(ANGLES)], out[:, len(ANGLES) :]
        turned[:] = points @ np.array([np.cos(ANGLES), np.sin(ANGLES)])
        nearby[:] = np.nan
        located = located_rows(points)
        for block in slices_of(len(located), QUERY_ROWS):
            rows = located[block]
            distances, neighbours = self._nearest(points, rows, are_training_rows)
            means = [self.signal[neighbours[:, :count]].mean(axis=1) for count in NEIGHBOUR_COUNTS]
            nearby[rows] = np.column_stack([*means, distances.mean(axis=1)])

    def _flattened(self, coordinates: np.ndarray) -> np.ndarray:
        """A degree of longitude is cos(latitude) times as long as one of latitude."""
        return (coordinates - self.centre) * [1, np.cos(np.radians(self.centre[0]))]

    def _nearest(self, points: np.ndarray, rows: np.ndarray, are_training_rows: bool) -> tuple[np.ndarray, np.ndarray]:
        """For each of the rows, the distances and places of the nearest landmarks."""
        count = NEIGHBOUR_COUNTS[-1]
        distances, neighbours = self.tree.query(points[rows], k=count + 1 if are_training_rows else count)
        if not are_training_rows:
            return distances, neighbours
        # A training row is not its own neighbour: it is sorted to the end, and the end is cut off.
        others = np.argsort(self.landmarks[neighbours] == rows[:, None], axis=1, kind="stable")[:, :count]
        return np.take_along_axis(distances, others, axis=1), np.take_along_axis(neighbours, others, axis=1)
