"""Turn a table as users have it into numbers of about unit size."""

from collections import Counter
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
import torch
from pandas.api.types import is_numeric_dtype
from torch import Tensor

from earsay.core.errors import EarsayError
from earsay.core.questions import Array

SAMPLE = 10_000
"""Rows from which each numeric column's centre and scale are estimated."""
FEW_VALUES = 5
"""A numeric column with no more values than this may hold codes, so it is also taken as text."""
MOST_LEVELS = 200
LEAST_SHARE = 0.0005
"""Rarer categories look like unseen ones."""
SQUASH = 3.0
"""Scaled numbers level off toward this size."""
HOT = 1.5
"""The size of a category's feature."""


@dataclass(frozen=True, eq=False)
class Encoded:
    """Categories stay as codes until a batch is cut, so memory follows the table's own size."""

    numbers: Tensor
    codes: Tensor
    """Each category's place among the features. Rare and unseen ones point past the last."""
    width: int

    def __len__(self) -> int:
        return len(self.numbers)

    def to(self, device: torch.device) -> Encoded:
        return Encoded(self.numbers.to(device), self.codes.to(device), self.width)

    def __getitem__(self, rows: Tensor | slice) -> Tensor:
        numbers = self.numbers[rows]
        if not self.codes.shape[1]:
            return numbers
        wide = torch.nn.functional.pad(numbers, (0, self.width + 1 - numbers.shape[1]))
        return wide.scatter_(1, self.codes[rows].long(), HOT)[:, :-1]


def _key(value: object) -> str:
    """The same for 1, 1.0 and "1", so that a column may change its type between files."""
    if isinstance(value, Real | np.bool_):
        return f"{float(value):.15g}"
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value).strip()


def _factorised(column: pd.Series) -> tuple[Array, list[str]]:
    codes, values = pd.factorize(column)
    return codes, [*map(_key, values), ""]  # A missing value has the code -1.


def _finite(values: Array) -> Array:
    return np.where(np.isinf(values), np.nan, values)


def _numbers(table: pd.DataFrame, places: list[int]) -> Array:
    part = table.iloc[:, places]
    if all(map(is_numeric_dtype, part.dtypes)):
        return _finite(part.to_numpy(float, na_value=np.nan))
    columns = []
    for name, column in part.items():
        try:
            timed = column.dtype.kind in "mM"
            number = (
                column.astype("int64").where(column.notna()) if timed else pd.to_numeric(column)
            )
        except (ValueError, TypeError) as error:
            raise EarsayError(f'Column "{name}" held numbers in training: {error}.') from error
        columns.append(number.to_numpy(float, na_value=np.nan))
    return _finite(np.column_stack(columns))


def _centres_and_scales(ordered: Array) -> tuple[Array, Array]:
    """ordered: (rows, columns), each column sorted, with its missing values last."""
    last, columns = np.maximum(np.isfinite(ordered).sum(axis=0) - 1, 0), np.arange(ordered.shape[1])
    least, low, centres, high, most = (
        np.nan_to_num(ordered[(share * last).astype(int), columns])
        for share in (0, 0.1, 0.5, 0.9, 1)
    )
    # Outliers mustn't set the scale, but a column that is mostly one value has nothing else.
    plain = (high > low) & ((low < centres) & (centres < high) | (high - low < most - least))
    scales = np.where(plain, (high - low) / 2.56, (most - least) / HOT)
    return centres, np.where(scales > 0, scales, np.finfo(float).max)


def _common_levels(column: pd.Series) -> list[str]:
    codes, keys = _factorised(column)
    counts = Counter[str]()
    for key, count in zip(keys, np.bincount(codes % len(keys)).tolist(), strict=False):
        counts[key] += count
    least = max(2, LEAST_SHARE * len(column))
    return sorted(key for key, count in counts.most_common(MOST_LEVELS) if count >= least)


@dataclass(frozen=True, eq=False)
class Encoding:
    numeric: list[int]
    centres: list[float]
    scales: list[float]
    gappy: list[int]
    """Places among the numeric columns of those that had missing values."""
    levels: list[tuple[int, list[str]]]

    @property
    def width(self) -> int:
        return max(1, len(self.numeric) + len(self.gappy)) + sum(len(n) for _, n in self.levels)

    @classmethod
    def fit(cls, table: pd.DataFrame) -> Self:
        kinds = table.infer_objects().dtypes
        amounts = [i for i, kind in enumerate(kinds) if is_numeric_dtype(kind) or kind.kind in "mM"]
        rows = np.random.default_rng(0).permutation(len(table))[:SAMPLE]
        sample = np.sort(_numbers(table.iloc[rows], amounts), axis=0)
        distinct = 1 + (np.diff(sample, axis=0) > 0).sum(axis=0)
        coded = {i for i, count in zip(amounts, distinct, strict=True) if 2 < count <= FEW_VALUES}
        texts = sorted(coded | set(range(len(kinds))).difference(amounts))
        centres, scales = _centres_and_scales(sample)
        gappy = np.flatnonzero(np.isnan(sample[-1])).tolist()
        levels = [(place, _common_levels(table.iloc[:, place])) for place in texts]
        return cls(amounts, centres.tolist(), scales.tolist(), gappy, levels)

    def __call__(self, table: pd.DataFrame) -> Encoded:
        count, size = len(self.numeric), max(1, len(self.numeric) + len(self.gappy))
        numbers, chunk = np.zeros((len(table), size), np.float32), max(1, 2**21 // size)
        for first in range(0, len(table) if count else 0, chunk):
            values = _numbers(table.iloc[first : first + chunk], self.numeric)
            missing = np.isnan(values)
            z = np.clip(np.where(missing, 0, values - self.centres) / self.scales, -1e6, 1e6)
            numbers[first : first + chunk, :count] = SQUASH * z / np.sqrt(SQUASH**2 + z * z)
            numbers[first : first + chunk, count : count + len(self.gappy)] = missing[:, self.gappy]
        codes = np.empty((len(table), len(self.levels)), np.int32)
        for index, (place, names) in enumerate(self.levels):
            own, keys = _factorised(table.iloc[:, place])
            places = {name: at for at, name in enumerate(names, size)}
            codes[:, index] = np.array([places.get(key, self.width) for key in keys])[own]
            size += len(names)
        return Encoded(torch.from_numpy(numbers), torch.from_numpy(codes), self.width)
