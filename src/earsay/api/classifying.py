"""The Quadratic CNN on files of tables."""

import numpy as np
import pandas as pd
import pyarrow as pa

from earsay.api.kinds import load_as
from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.questions import Array
from earsay.qcnn.tables import read_sheet, write_sheet


def labelled_table(
    path: PathLike, target: str, encoding: str | None = None, *, header: bool = True
) -> tuple[pd.DataFrame, Array]:
    """Return the features, and each row's class as text."""
    sheet = read_sheet(path, target, encoding, header=header)
    targets, own = sheet.text(target).to_numpy(), sheet.find(target)
    if len(empty := np.flatnonzero(targets == "")):
        raise EarsayError(
            f"{sheet.name}, row {empty[0] + 1} under the header: {own} is empty. "
            "Fill it in, or remove the row."
        )
    table = sheet.frame([name for name in sheet.cells.column_names if name != own])
    if len(set(targets)) < 2:
        raise EarsayError(f'In {sheet.name}, {own} is always "{targets[0]}". It needs two classes.')
    return table, targets


def predict_table(
    model_file: PathLike,
    path: PathLike,
    out: PathLike,
    encoding: str | None = None,
    *,
    header: bool = True,
) -> int:
    """Write a table's own cells, then the predicted class and each class's probability."""
    remedy = "This needs a classifier. Make one with `earsay qcnn fit`."
    model = load_as(model_file, ("classifier",), remedy)
    by_name = hasattr(model, "feature_names_in_")
    names = (
        [*model.feature_names_in_] if by_name else [f"{n + 1}" for n in range(model.n_features_in_)]
    )
    sheet = read_sheet(path, names[0], encoding, header=header)
    table = sheet.frame(names, {names[place] for place in model.encoding_.numeric})
    chances = model.predict_proba(table if by_name else table.to_numpy())
    columns = sheet.cells.column_names
    for added in ["predicted", *(f"probability_{name}" for name in model.classes_)]:
        while added.casefold() in map(str.casefold, columns):
            added += "_new"
        columns.append(added)

    predicted = pa.array(model.classes_.tolist()).take(chances.argmax(axis=1))
    write_sheet(out, pa.table([*sheet.cells.columns, predicted, *chances.round(6).T], columns))
    return len(chances)
