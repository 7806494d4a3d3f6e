import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import shared

import earsay
from earsay import QuadraticCNNClassifier


@parametrize_with_checks([QuadraticCNNClassifier(effort=0.3)])
def test_it_follows_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def messy():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=513), "colour": rng.choice(["red", "blue"], 513)})
    targets = np.where((table.x > 0) == (table.colour == "red"), "yes", "no").astype(object)
    targets[:2] = "rare"
    table = table.assign(
        constant=7,
        empty=np.nan,
        gaps=pd.array(rng.choice([1, 2, 3, None], 513), "Int64"),
        flag=rng.random(513) > 0.5,
        day=pd.date_range("2020", periods=513),
        name=[f"row {n}" for n in range(513)],
    )
    table.loc[::50, "colour"] = None
    return table, targets, QuadraticCNNClassifier(random_state=0).fit(table[:400], targets[:400])


def test_it_learns_from_a_messy_frame(messy):
    table, targets, model = messy
    assert model.score(table[400:], targets[400:]) > 0.85


def test_columns_are_matched_by_name_and_unseen_values_are_taken(messy):
    table, _, model = messy
    shuffled = table[table.columns[::-1]].assign(extra=1, gaps=table.gaps.astype(float))
    assert np.array_equal(model.predict_proba(shuffled), model.predict_proba(table))
    odd = table[:1].assign(colour="mauve", x=np.inf, constant=1e300)
    assert model.predict_proba(odd).sum() == pytest.approx(1)
    with pytest.raises(earsay.EarsayError, match="missing: colour"):
        model.predict(table.drop(columns="colour"))


def test_a_saved_model_predicts_exactly_the_same(messy, tmp_path):
    table, _, model = messy
    model.save(tmp_path / "model")
    loaded = earsay.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(table), model.predict_proba(table))
    assert loaded.predict(table).tolist() == model.predict(table).tolist()


def test_it_works_in_a_search_over_a_pipeline():
    X = np.random.default_rng(0).normal(size=(300, 4))
    pipeline = make_pipeline(StandardScaler(), QuadraticCNNClassifier(random_state=0))
    grid = {"quadraticcnnclassifier__normalisation": ["N1", "N3"]}
    assert GridSearchCV(pipeline, grid, cv=2).fit(X, X[:, 0] * X[:, 3] > 0).best_score_ > 0.85


def test_its_probabilities_on_real_data_are_calibrated():
    table = pd.read_csv(shared("tabular/satimage.csv.gz"))
    seen, unseen = train_test_split(table, test_size=1 / 3, random_state=0)
    model = QuadraticCNNClassifier(random_state=0).fit(seen.drop(columns="class"), seen["class"])
    accuracy = model.score(unseen, unseen["class"])
    assert accuracy > 0.88
    assert model.predict_proba(unseen).max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)
