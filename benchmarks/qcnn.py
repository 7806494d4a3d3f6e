"""The Quadratic CNN beside the paper's baselines and LightGBM, on five random splits.

paper: its eight tables. others: tables of R's mlbench (--mlbench) and of scikit-learn.
large: 2,000 features, and a million rows. Times are processor seconds for one split.
"""

import argparse
import multiprocessing
import tempfile
import time
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import rdata
from sklearn import datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from stopwatch import DATA, EARSAY, show

from earsay import QuadraticCNNClassifier

PAPER = ["segment", "dna", "splice", "waveform", "satimage", "htru2", "bank_additional", "puc_rio"]
MLBENCH = {"LetterRecognition": "lettr", "Glass": "Type", "Zoo": "type"}
MLBENCH |= {"PimaIndiansDiabetes2": "diabetes"}
MLBENCH |= dict.fromkeys(["Soybean", "Vehicle", "Vowel", "Shuttle", "Sonar"], "Class")
MLBENCH |= dict.fromkeys(["Ionosphere", "HouseVotes84", "BreastCancer"], "Class")
SVM_SECONDS = 600


def scaled(model):
    text = OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")
    columns = make_column_transformer(text, remainder=StandardScaler(), sparse_threshold=0)
    return make_pipeline(columns, model)


MODELS = {
    "N3": lambda seed: QuadraticCNNClassifier(random_state=seed),
    "LightGBM": lambda seed: lightgbm.LGBMClassifier(random_state=seed, verbose=-1),
    "N1+N2": lambda seed: QuadraticCNNClassifier("N1+N2", random_state=seed),
    "MLP": lambda seed: scaled(MLPClassifier(random_state=seed, early_stopping=True)),
    "SVM": lambda seed: scaled(SVC()),
}


def trial(name, X, y, seed):
    warnings.simplefilter("ignore")
    seen, unseen, known, truth = train_test_split(X, y, test_size=1 / 3, random_state=seed)
    times = [time.process_time()]
    model = MODELS[name](seed).fit(seen, known)
    times.append(time.process_time())
    accuracy = 100 * np.mean(model.predict(unseen) == truth)
    times.append(time.process_time())
    loss = np.nan
    if hasattr(model, "predict_proba"):
        chances = (model.predict_proba(unseen) * (model.classes_ == truth[:, None])).sum(axis=1)
        loss = -np.log(np.maximum(chances, 1e-7)).mean()
    return accuracy, loss, *np.diff(times)


def trials(name, X, y):
    if name != "SVM":
        return [trial(name, X, y, seed) for seed in range(5)]
    results, end = [], time.monotonic() + SVM_SECONDS
    with multiprocessing.Pool(1) as pool:
        try:
            for seed in range(5):
                results += [pool.apply_async(trial, (name, X, y, seed)).get(end - time.monotonic())]
        except multiprocessing.TimeoutError:
            print(f"(the SVM was stopped after {len(results)} splits)")
    return results or [[np.nan] * 4]


def compare(tables, models):
    X, y = datasets.load_iris(return_X_y=True, as_frame=True)
    for name in models:  # Nobody pays for their imports.
        trial(name, X, y.to_numpy(), 0)
    print(f"{'accuracy, log loss, fit, predict':<34}", *(f"{name:<27}" for name in models))

    def line(title, row):
        print(
            f"{title:<34}",
            *("{:5.1f} {:5.2f} {:6.2f} {:6.3f}  ".format(*x) for x in row),
            flush=True,
        )

    rows = []
    for title, table, target in tables:
        X = table.drop(columns=target).rename(columns=str)
        X = X.astype({c: "category" for c in X if not pd.api.types.is_numeric_dtype(X[c])})
        y = table[target].to_numpy(str)
        rows.append([np.mean(trials(name, X, y), axis=0) for name in models])
        line(title, rows[-1])
    line("mean, mean, total, total", np.sum(rows, axis=0) / [len(rows), len(rows), 1, 1])


def paper(options):
    tables = ((name, pd.read_csv(DATA / f"tabular/{name}.csv.gz"), "class") for name in PAPER)
    compare(tables, options.models)


def others(options):
    warnings.simplefilter("ignore")
    tables = [
        (
            name,
            rdata.read_rda(options.mlbench / f"{name}.rda")[name].drop(
                columns="Id", errors="ignore"
            ),
            target,
        )
        for name, target in MLBENCH.items()
    ]
    tables += [
        (name, getattr(datasets, f"load_{name}")(as_frame=True).frame, "target")
        for name in ("digits", "wine", "breast_cancer")
    ]
    compare(tables, ["N3", "LightGBM"])


def large(options):
    for rows, features in ((10_000, 2000), (1_000_000, 20)):
        with tempfile.TemporaryDirectory() as folder:
            table, model, out = (Path(folder) / name for name in ("t.csv", "model", "p.csv"))
            # In another process, or this one's memory would count as the commands'.
            with multiprocessing.Pool(1) as pool:
                pool.apply(write_random_table, (table, rows, features))
            size = f"{rows} × {features}"
            show(f"fit, {size}", EARSAY, "qcnn", "fit", table, "--target", "y", "--out", model)
            show(f"predict, {size}", EARSAY, "qcnn", "predict", model, table, "--out", out)


def write_random_table(path, rows, features):
    X, y = datasets.make_classification(
        rows, features, n_informative=10, n_classes=3, random_state=0
    )
    header = ",".join([*(f"x{n}" for n in range(features)), "y"])
    np.savetxt(path, np.c_[X, y], "%.5g", ",", header=header, comments="")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (paper, others, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--mlbench", type=Path, default="/usr/lib/R/site-library/mlbench/data")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)
