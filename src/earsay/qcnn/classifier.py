"""The Quadratic CNN as a scikit-learn estimator."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from torch.nn.functional import cross_entropy, pad

from earsay.core.errors import EarsayError
from earsay.core.files import PathLike
from earsay.core.modelfile import ModelFile
from earsay.core.parallel import Progress, unwatched
from earsay.core.questions import Array
from earsay.nn.devices import best_device, one_thread
from earsay.nn.training import Plan, train
from earsay.nn.weights import set_weights, weights_of
from earsay.qcnn.encoding import Encoding
from earsay.qcnn.network import Normalisation, QuadraticNetwork, Shape

MOST_FEATURES, MOST_CLASSES = 50_000, 1000
LENGTH = 3.0
"""Of a typical row, beside the 1 that is appended to it."""
CHUNK = 512


def _recipe(rows: int, features: int, classes: int, effort: float) -> tuple[Shape, Plan, int]:
    """The one rule: the network, its training and the batch size, from the table's shape."""
    channels = int(np.clip(max(2.5 * classes**0.5, features**0.5 / 2.5, 3), 3, 8)) * 4
    shape = Shape(features, classes, channels, 32, 128 if classes <= 10 else 192)
    steps = max(1, round(effort * max(180, 0.75 * rows**0.5 * min(classes, 50) ** 0.75)))
    return shape, Plan(steps, 0.045, min(40 / steps, 0.3)), min(rows, 128 if rows < 8000 else 256)


def _noise(rows: int, classes: int) -> float:
    """A small table would be learnt by heart, so its numbers are jittered by this much."""
    return max(0.0, 0.9 / classes**0.5 * (1 - rows / 2000))


def _batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[torch.Tensor]:
    """Shuffled passes for ever. What is left of a pass never makes a small batch."""
    while True:
        yield from torch.from_numpy(rng.permutation(rows)[: rows // size * size]).view(-1, size)


class QuadraticCNNClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classify rows by a small CNN on the outer product of each with itself.

    It takes arrays or data frames, with text and missing values. A frame's columns are matched
    by name.

    Parameters
    ----------
    normalisation : "N3", "N1", "N2" or "N1+N2"
        How the products are scaled; see `OuterProduct`.
    effort : float
        Multiplies the number of training steps, which follows from the table's shape.
    device : str or None
        Where to train; by default a GPU, if there is one. Predictions are made on the processor.
    random_state : int, RandomState or None
    """

    def __init__(
        self,
        normalisation: Normalisation = "N3",
        effort: float = 1.0,
        device: str | None = None,
        random_state: Any = None,
    ) -> None:
        self.normalisation, self.effort = normalisation, effort
        self.device, self.random_state = device, random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    def _table(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            if hasattr(X, "to_pandas"):
                return self._table(X.to_pandas(), reset=reset)
            dtype = object if isinstance(X, list) else None
            X = check_array(
                X.toarray() if hasattr(X, "toarray") else X, dtype=dtype, ensure_all_finite=False
            )
        elif not reset and (names := list(getattr(self, "feature_names_in_", []))):
            if missing := [name for name in names if name not in X.columns]:
                raise EarsayError(
                    f"The model needs columns that are missing: {', '.join(missing)}."
                )
            X = X[names]
        validate_data(self, X, reset=reset, skip_check_array=True)
        if 0 in X.shape:
            raise EarsayError(f"The table has {X.shape[0]} rows and {X.shape[1]} columns.")
        return pd.DataFrame(X, copy=False)

    def fit(self, X: Any, y: Any, progress: Progress = unwatched) -> Self:
        if y is None:
            raise EarsayError("The classifier requires y to be passed, but the target y is None.")
        if not self.effort > 0:
            raise EarsayError(f"effort must be above 0, not {self.effort!r}.")
        table, y = self._table(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(table, y)
        codes, names = pd.factorize(y, sort=True)
        if (codes < 0).any():
            raise EarsayError("Input y contains NaN: some rows have no class. Remove them.")
        check_classification_targets(names[np.arange(3 * len(names)) // 3])
        self.classes_, self.encoding_ = np.asarray(names), Encoding.fit(table)
        if self.encoding_.width > MOST_FEATURES or len(names) > MOST_CLASSES:
            raise EarsayError(
                f"The limits are {MOST_FEATURES} features and {MOST_CLASSES} classes, and this "
                f"table has {self.encoding_.width} and {len(names)}. Check the target."
            )
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        device, rng = torch.device(self.device or best_device()), np.random.default_rng(seed)
        rows, targets = self.encoding_(table).to(device), torch.from_numpy(codes).to(device)
        shape, plan, size = _recipe(len(rows), rows.width, len(names), self.effort)
        batches, smoothing = _batches(len(rows), size, rng), min(0.05, 100 / len(rows))
        noise = _noise(len(rows), len(names))

        def loss_at(step: int) -> torch.Tensor:
            batch = next(batches).to(device)
            inputs = rows[batch]
            if noise:
                inputs = inputs + noise * torch.randn_like(inputs)
            logits = self.network_(inputs * self.scale_)
            return cross_entropy(logits, targets[batch], label_smoothing=smoothing)

        with one_thread(), torch.enable_grad(), torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            typical = float(rows[next(batches).to(device)].square().sum(dim=1).mean()) ** 0.5
            self.scale_ = LENGTH / max(typical, 0.5)
            self.network_ = QuadraticNetwork(shape, self.normalisation).to(device)
            train(self.network_, loss_at, plan, progress=progress)
        self.network_.zero_grad()
        self.network_.cpu()
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        rows = self.encoding_(self._table(X, reset=False))
        chances = np.empty((len(rows), len(self.classes_)))
        with one_thread(), torch.inference_mode():
            for first in range(0, len(rows), CHUNK):
                part = rows[first : first + CHUNK] * self.scale_
                # Always a full chunk, so that a row's result doesn't depend on its company.
                logits = self.network_(pad(part, (0, 0, 0, CHUNK - len(part))))[: len(part)]
                chances[first : first + CHUNK] = logits.double().softmax(dim=1).numpy()
        return chances

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def to_file(self) -> ModelFile:
        check_is_fitted(self)
        settings = {
            "normalisation": self.normalisation,
            "shape": asdict(self.network_.shape),
            "encoding": asdict(self.encoding_),
            "scale": self.scale_,
            "columns": list(getattr(self, "feature_names_in_", [])) or self.n_features_in_,
        }
        arrays = weights_of(self.network_)
        provenance = {"classes": self.classes_.tolist(), "features": self.n_features_in_}
        return ModelFile("classifier", arrays, settings, provenance)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        self.to_file().write(path, overwrite=overwrite)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        settings, model = file.settings, cls(file.settings["normalisation"])
        model.classes_, model.scale_ = np.array(file.provenance["classes"]), settings["scale"]
        model.encoding_ = Encoding(**settings["encoding"])
        model.n_features_in_ = file.provenance["features"]
        if isinstance(settings["columns"], list):
            model.feature_names_in_ = np.array(settings["columns"], object)
        model.network_ = QuadraticNetwork(Shape(**settings["shape"]), model.normalisation).eval()
        set_weights(model.network_, file.arrays)
        return model
