"""How the objects of Python and of the libraries are stored."""

import io

import numpy as np
import pandas as pd
import xgboost
from pandas.api.typing import NaTType
from scipy.spatial import KDTree

from reporter.predict.saving.packing import Form, Parts


def _array_parts(array: np.ndarray) -> Parts:
    if array.dtype == object:  # which numpy would pickle
        return {"texts": array.tolist()}
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return {"npy": stream.getvalue()}


def _array(parts: Parts) -> np.ndarray:
    if "texts" in parts:
        return np.array(parts["texts"], dtype=object)
    return np.lib.format.read_array(io.BytesIO(parts["npy"]), allow_pickle=False)


def _booster(parts: Parts) -> xgboost.Booster:
    booster = xgboost.Booster()
    booster.load_model(bytearray(parts["ubj"]))
    return booster


LIBRARY_FORMS = [
    # JSON has no NaN and no infinity.
    Form("float", float, lambda number: {"text": repr(number)}, lambda parts: float(parts["text"])),
    Form("tuple", tuple, lambda items: {"items": list(items)}, lambda parts: tuple(parts["items"])),
    Form("set", frozenset, lambda items: {"items": sorted(items, key=repr)}, lambda parts: frozenset(parts["items"])),
    Form(
        "dict",
        dict,
        lambda pairs: {"keys": list(pairs), "values": list(pairs.values())},
        lambda parts: dict(zip(parts["keys"], parts["values"], strict=True)),
    ),
    Form(
        "slice",
        slice,
        lambda places: {"start": places.start, "stop": places.stop},
        lambda parts: slice(parts["start"], parts["stop"]),
    ),
    Form("array", np.ndarray, _array_parts, _array),
    Form("index", pd.Index, lambda index: {"values": index.to_numpy()}, lambda parts: pd.Index(parts["values"])),
    Form(
        "lookup",
        pd.Series,
        lambda series: {"keys": series.index.to_numpy(), "values": series.to_numpy()},
        lambda parts: pd.Series(parts["values"], index=parts["keys"]),
    ),
    Form("moment", pd.Timestamp, lambda moment: {"iso": moment.isoformat()}, lambda parts: pd.Timestamp(parts["iso"])),
    Form("no_moment", NaTType, lambda _: {}, lambda _: pd.NaT),
    Form("points", KDTree, lambda tree: {"points": tree.data}, lambda parts: KDTree(parts["points"])),
    Form("booster", xgboost.Booster, lambda booster: {"ubj": bytes(booster.save_raw("ubj"))}, _booster),
]
