"""Ridge on the raw target against ridge on its log, on paired folds."""

from dataclasses import replace

import numpy as np

from reporter.analysis import results
from reporter.analysis.run import Run, finite
from reporter.analysis.uncertainty import paired_difference
from reporter.models.setting import Setting

COMPARED = ("r2", "rmse", "mae", "mape")
# Rows are listed until they hold this share of what the log model loses.
MOST_ROWS, RESPONSIBLE_SHARE = 3, 0.8


def compare_scales(run: Run, inputs: list[str]) -> results.TargetTransform | None:
    candidates, search = run.selection.candidates, run.selection.search
    if not {"ridge", "ridge_log"} <= set(candidates):
        return None
    raw, own = candidates["ridge"].recipe[0][0], candidates["ridge_log"].recipe[0][0]
    same = replace(own, parameters=raw.parameters)
    trials = search.trials
    metrics = {
        name: run.scoring.defined[name] for name in (run.scoring.primary.name, *COMPARED) if name in run.scoring.defined
    }

    def case(setting: Setting) -> results.TransformCase:
        cv = trials[setting].cv
        return results.TransformCase(
            alpha=setting["alpha"],
            cv={name: finite(cv[name].mean()) for name in metrics},
            folds=cv[run.scoring.primary.name].tolist(),
            test=run.scores(run.on_test(((setting, 1.0),))),
            against_raw={
                name: paired_difference(cv[name], trials[raw].cv[name], metric)
                for name, metric in metrics.items()
                if setting != raw
            },
        )

    logged, plain = run.out_of_fold(trials[same].predictions), run.out_of_fold(trials[raw].predictions)
    loss = (logged.errors**2 - plain.errors**2).clip(min=0)
    rows = run.row_errors(logged, loss, MOST_ROWS, inputs)
    rows = rows[: int(np.searchsorted(np.cumsum([row.share for row in rows]), RESPONSIBLE_SHARE)) + 1]
    kept = np.ones(len(loss), dtype=bool)
    kept[np.argsort(-loss, kind="stable")[: len(rows)]] = False

    def without_rows(predictions: np.ndarray) -> results.Scores:
        folds = [
            (search.y[fold][kept[fold]], predictions[fold][kept[fold]]) for fold in search.slices if kept[fold].any()
        ]
        return {name: finite(np.mean([metric(*fold) for fold in folds])) for name, metric in metrics.items()}

    at_same_alpha = case(same)
    return results.TargetTransform(
        scale=own.scale,
        raw=case(raw),
        log_same_alpha=at_same_alpha,
        log_own_alpha=case(own),
        preferred="raw" if search.best([raw, own]) == raw else "log",
        favour_log=[name for name, difference in at_same_alpha.against_raw.items() if difference.mean > 0],
        favour_raw=[name for name, difference in at_same_alpha.against_raw.items() if difference.mean <= 0],
        rows=rows,
        raw_without_rows=without_rows(plain.predictions),
        log_without_rows=without_rows(logged.predictions),
    )
