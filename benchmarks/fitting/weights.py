"""The whole fit, from neutral weights to the tables that docmap ships."""

import copy

from docmap.lookup.weights import TABLES
from fitting import pointers, ranking, replies
from fitting.ranking import FIXED, NEUTRAL, Model, Tables
from fitting.sets import LabelledSet

ROUNDS = 2  # the candidates depend on the weights, so they are drawn again after the first fit


def use(tables: Tables) -> None:
    """Put weights in force in this process. Tables that are not given become empty."""
    for name, table in TABLES.items():
        table.clear()
        table.update(tables.get(name, {}))
    TABLES["hopeless_below"].setdefault("trust", 0)
    TABLES["hopeless_below"].setdefault("trust_with_terms", 0)


def fit(sets: list[LabelledSet]) -> Tables:
    """Nothing of the shipped weights goes into this. It leaves the fitted ones in force."""
    tables = {name: NEUTRAL[name] | FIXED[name] for name in NEUTRAL}
    for _ in range(ROUNDS):
        use(tables)
        tables = Model(ranking.record(sets)).fit({labelled.name for labelled in sets})
    use(tables)
    runs = replies.record(sets)
    tables["statement"] = replies.fit_statements(runs)
    hopeless = {}
    for name, with_terms in (("trust", False), ("trust_with_terms", True)):
        tables[name], hopeless[name] = replies.fit_trust(runs, with_terms)
    tables["hopeless_below"] = hopeless
    use(tables)
    tables["point"] = pointers.fit_pointing([run for one in sets for run in pointers.record(one)])
    use(copy.deepcopy(tables))
    return tables
