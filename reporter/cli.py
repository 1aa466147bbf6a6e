"""The command line. The scientific stack is imported only once the arguments are known to be good."""

import atexit
import gc
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from reporter.errors import InputError, SetupError, existing_file, quoted
from reporter.progress import Log, showing_progress, silent
from reporter.render.formats import printable
from reporter.render.pdf import PdfTrouble
from reporter.resources import EXAMPLE_STUDY

DEFAULT_STUDY = Path("reporter.toml")
INTERRUPTED = 130

app = typer.Typer(
    help="The analysis of a table with a number or a class to predict, as one HTML report and an archived PDF.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder that holds each study's files.")]
StudyName = Annotated[str | None, typer.Option("--name", help="The study under --out, if there are several.")]
Entry = Annotated[
    str | None,
    typer.Option(help="A version's label, or the start of its entry's name or hash. By default the latest build."),
]


def _say(text: str) -> None:
    print(printable(text), flush=True)


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _tell_of(trouble: PdfTrouble) -> None:
    if trouble.font_advice:
        _tell(trouble.font_advice)
    if trouble.no_pango:
        raise trouble.no_pango


def _list(verb: str, paths: list[Path]) -> None:
    for path in paths:
        _say(f"{verb} {path}")


@app.command()
def build(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[STUDY.toml | TABLE...]", help="By default ./reporter.toml, or else the Ames example."),
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column to predict, with a table.")] = None,
    out: Out = Path("output"),
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Another version of the study's table. Repeat for several."),
    ] = None,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Test the model on these rows alone.")] = None,
    dictionary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Meanings, labels and units for the table's columns.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The study's folder under --out.")] = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="What chooses the model: rmse, mae, r2, log_loss, auc, cost...")
    ] = None,
    label: Annotated[str | None, typer.Option(help="A name for this version in the archive.")] = None,
    no_pdf: Annotated[bool, typer.Option("--no-pdf", help="Write no PDF, and archive nothing.")] = False,
    predict: Annotated[Path | None, typer.Option(metavar="FILE", help="Write predictions.csv for these rows.")] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most threads to use. By default one per core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the folds on this Dask cluster.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Show no progress.")] = False,
) -> None:
    """Analyse a table and write the report."""
    for path in filter(None, (*(sources or ()), *(data or ()), test, dictionary, predict)):
        existing_file(path)
    from reporter.request import make_request

    study, tables = _study_and_tables(sources or [], data or [], has_target=bool(target))
    request = make_request(
        stated=study, tables=tables, test=test, target=target, metric=metric, label=label, dictionary=dictionary
    )
    from reporter import build as building

    gc.freeze()  # what was imported stays, so no collection need look through it
    options = building.BuildOptions(out=out, name=name, pdf=not no_pdf, predict=predict, jobs=jobs, scheduler=scheduler)
    with nullcontext(silent) if quiet else showing_progress(printable) as progress:
        built = building.build(request, options, progress)
    published = built.published
    _say(f"{built.verdict}\n")
    _list("Wrote", published.files)
    if published.entry:
        _say(f"{'Archived' if published.is_new else 'Already archived'} as {published.entry}")
    if not built.was_fitted:
        _say("The data, the settings and the release are the same, so nothing was fitted.")
    if published.added_label:
        _say(f"That version now also has the label {quoted([published.added_label])}.")
    for entry in published.damaged:
        _tell(f"The archive entry {entry.folder.name} is damaged: {entry.damage}.")
    _tell_of(built.pdf_trouble)


def _study_and_tables(sources: list[Path], data: list[Path], has_target: bool) -> tuple[Path | None, list[Path]]:
    """From the arguments and --data. Either may be left to the other: a study names its table, a table needs none."""
    from reporter.request import is_study

    if not sources and has_target and data:
        return None, data
    first, *others = sources or [_default_study(has_target)]
    if is_study(first):
        # A pattern after --data, such as sales-*.csv, gives it only the first of its files.
        return first, [*data, *others]
    if data:
        raise InputError(
            "--data replaces the table of a study. Give either a study with --data before each file, or tables alone."
        )
    return None, sources


def _default_study(has_target: bool) -> Path:
    if DEFAULT_STUDY.exists():
        return DEFAULT_STUDY
    if has_target:
        raise InputError("Name the table too: build TABLE --target COLUMN.")
    _tell("There is no reporter.toml here, so this builds the bundled Ames example.")
    return EXAMPLE_STUDY


@app.command()
def predict(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The rows to predict.")],
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the predictions to this file.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add the three main reasons for each row.")] = False,
    out: Out = Path("output"),
    name: StudyName = None,
    entry: Entry = None,
) -> None:
    """Predict with a saved model. Nothing is fitted."""
    from reporter.archive.finding import find_study

    existing_file(file)
    folder = find_study(out, name)
    from reporter.predicting import predict_file

    predicted = predict_file(file, folder, entry, to, progress=Log(_tell), explain=explain)
    _say(
        f"Predicted {predicted.counts.rows:,} rows with the model {predicted.model}. {predicted.counts.warning}".strip()
    )
    _list("Wrote", predicted.files)


@app.command()
def score(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Rows whose true values are now known.")],
    out: Out = Path("output"),
    name: StudyName = None,
    entry: Entry = None,
    no_pdf: Annotated[bool, typer.Option("--no-pdf", help="Write no PDF.")] = False,
) -> None:
    """Say how a saved model held up on rows that it never saw."""
    from reporter.archive.finding import find_study

    for path in files:
        existing_file(path)
    folder = find_study(out, name)
    from reporter.scoring import score_files

    scored = score_files(files, folder, entry, pdf=not no_pdf, progress=Log(_tell))
    _say(f"{scored.verdict}\n")
    _list("Wrote" if scored.published.is_new else "Already scored:", scored.files)
    _tell_of(scored.pdf_trouble)


@app.command()
def export(
    to: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    out: Out = Path("output"),
    name: StudyName = None,
    entry: Entry = None,
) -> None:
    """Write a two-page brief, the charts for slides and the tables as a workbook. Nothing is fitted."""
    from reporter.archive.finding import find_study

    folder = find_study(out, name)
    from reporter.exporting import export_files

    exported = export_files(folder, entry, to)
    _list("Wrote", exported.files)
    _say(f"Wrote {exported.charts} charts, each as PNG and SVG, to {exported.charts_folder}")
    _tell_of(exported.pdf_trouble)


@app.command()
def init(
    tables: Annotated[list[Path], typer.Argument(metavar="TABLE...")],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
) -> None:
    """Write reporter.toml: each inferred decision with its reason, ready to edit."""
    exists = InputError(
        "reporter.toml exists already, and is never overwritten. Move it, or run init in another folder."
    )
    if os.path.lexists(DEFAULT_STUDY):
        raise exists
    for path in tables:
        existing_file(path)
    from reporter.pipeline import decide
    from reporter.request import make_request
    from reporter.study.starter import starter_study

    decisions = decide(make_request(stated={}, tables=tables, target=target))
    text = starter_study(decisions.resolved, decisions.split.plan.reason, [path.as_posix() for path in tables])
    try:
        with DEFAULT_STUDY.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as error:
        raise exists from error
    except OSError as error:
        raise InputError(
            f"reporter.toml cannot be written here: {error.strerror}. Run init in another folder."
        ) from error
    _say("Wrote reporter.toml. Check its decisions, then run: python -m reporter build")


@app.command()
def history(
    out: Out = Path("output"), name: Annotated[str | None, typer.Option(help="Only this study.")] = None
) -> None:
    """List the archived versions and verify their checksums."""
    from reporter.archive import history as listing

    text, whole = listing.history(out, name)
    _say(text)
    if not whole:
        raise typer.Exit(1)


def _interrupt(*_: Any) -> NoReturn:
    # Raised from Python, because pandas turns the default handler's exception into a parser error.
    raise SystemExit(INTERRUPTED)


def main() -> None:
    # Numerical libraries start a thread per core on import. The work is spread by `--jobs` instead.
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))
    # Imports and page layout make millions of objects that stay alive, and looking through them costs a second.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGINT, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="reporter")
    except (InputError, SetupError) as error:
        _tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except SystemExit as stop:
        if stop.code != INTERRUPTED:
            raise
        _tell("Interrupted.")
        os._exit(INTERRUPTED)  # without waiting for the fits that are still running
