"""The fit's model of the ranking is the product's, and the fit can be repeated."""

import copy
import json

import numpy as np
import pytest
from fitting import ranking, sets, weights

from docmap.lookup.weights import TABLES


@pytest.fixture
def labelled(tmp_path):
    shipped = copy.deepcopy(TABLES)
    yield [sets.load(sets.SETS / name, tmp_path, tmp_path) for name in ("fintech-en", "game-zh")]
    weights.use(shipped)


def test_the_model_scores_as_the_product_does(labelled):
    runs = ranking.record(labelled)
    scores = [one.score for run in runs for one in run.ranked]
    assert len(scores) > 1000
    assert ranking.Model(runs).scores(TABLES) == pytest.approx(scores, abs=1e-6)


def test_its_gradient_is_right(labelled):
    model = ranking.Model(ranking.record(labelled))
    emphasis = np.ones(len(model.runs))
    surprise, gradient = model.surprise(TABLES, emphasis)
    slopes = []
    for table, names in model.names.items():
        for name in names:
            moved = copy.deepcopy(TABLES)
            moved[table][name] = moved[table].get(name, 0) + 1e-6
            slopes.append((model.surprise(moved, emphasis)[0] - surprise) / 1e-6)
    assert gradient == pytest.approx(slopes, abs=2e-3)


def test_a_fit_gives_every_weight_and_owes_nothing_to_those_in_force(labelled):
    shipped = copy.deepcopy(TABLES)
    fitted = weights.fit(labelled)
    assert json.dumps(weights.fit(labelled)) == json.dumps(fitted) != json.dumps(shipped)
    for table in shipped.keys() - {"term"}:  # small sets lack some kinds of term
        assert fitted[table].keys() == shipped[table].keys()


def test_a_set_from_a_public_repo_holds_none_of_its_text():
    for source in sets.SETS.glob("*/source.json"):
        assert len(json.loads(source.read_bytes())["commit"]) == 40
        assert '"answer"' not in source.with_name("queries.jsonl").read_text(encoding="utf-8")
