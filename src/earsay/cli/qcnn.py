"""`earsay qcnn`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import earsay
from earsay.cli.terminal import (
    Encoding,
    Json,
    Overwrite,
    Seed,
    command,
    group,
    progress,
    say,
    show,
    show_table,
)

app = group("Classify the rows of a table with the Quadratic CNN.")

Target = Annotated[str, typer.Option(metavar="COLUMN", help="The column that holds the class.")]
Header = Annotated[bool, typer.Option(help="Without a header, columns are 1, 2 and so on.")]
Normalisation = Annotated[Literal["N1", "N2", "N1+N2", "N3"], typer.Option()]
Effort = Annotated[float, typer.Option(help="Multiplies the training time.")]


@app.command()
def fit(
    table: Path,
    target: Target,
    out: Annotated[Path, typer.Option(help="The model's file.")],
    normalisation: Normalisation = "N3",
    effort: Effort = 1.0,
    seed: Seed = 0,
    header: Header = True,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Train on every row."""
    from earsay.api.classifying import labelled_table

    features, targets = labelled_table(table, target, encoding, header=header)
    model = earsay.QuadraticCNNClassifier(normalisation, effort, random_state=seed)
    with progress("Training") as update:
        model.fit(features, targets, update).save(out, overwrite=overwrite)
    say(
        f"Made {out} from {len(targets)} rows of {len(model.classes_)} classes.",
        f"Next: {command('qcnn', 'predict', out, table, '--out', 'predicted.csv')}",
    )


@app.command()
def predict(
    file: Path,
    table: Path,
    out: Annotated[Path, typer.Option(help="A CSV file.")],
    header: Header = True,
    encoding: Encoding = None,
) -> None:
    """Add the predicted class and its probabilities to each row."""
    from earsay.api.classifying import predict_table

    say(f"Made {out}: {predict_table(file, table, out, encoding, header=header)} rows.")


@app.command()
def evaluate(
    table: Path,
    target: Target,
    normalisation: Normalisation = "N3",
    effort: Effort = 1.0,
    seed: Seed = 0,
    header: Header = True,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Cross-validate beside simple baselines, and show the confusion matrix."""
    from earsay.api.classifying import labelled_table
    from earsay.qcnn import evaluation

    features, targets = labelled_table(table, target, encoding, header=header)
    model = earsay.QuadraticCNNClassifier(normalisation, effort, random_state=seed)
    with progress("Training") as update:
        found = evaluation.evaluate(model, features, targets, update)
    if as_json:
        return show(found, as_json=True)
    show_table(found["scores"])
    print()
    return show_table(
        [
            {"true \\ predicted": name} | dict(zip(found["classes"], counts, strict=True))
            for name, counts in zip(found["classes"], found["confusion"], strict=True)
        ]
    )
