"""A gate's results as a table, as JSON and as JUnit XML."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from docmap.escaping import without_controls
from docmap.gate.run import SetResult, figure_bounded_by
from docmap.tables import table

_LABELS = {
    "empty": "empty replies",
    "average_hits": "average hits",
    "weak": "weak share",
    "hit_rate": "hit rate",
    "first_hit_rate": "first-hit rate",
    "mrr": "MRR",
    "tokens": "longest reply, tokens",
}


def as_text(results: list[SetResult]) -> str:
    failed = sum(bool(result.failures) for result in results)
    verdict = f"gate failed: {failed} of {len(results)} sets" if failed else "gate passed"
    return "\n\n".join([*map(_set_text, results), verdict])


def _set_text(result: SetResult) -> str:
    rows = []
    for name, figure in result.figures.items():
        bounds = [
            f"{key.partition('_')[0]} {bound:g}"
            for key, bound in result.thresholds.items()
            if figure_bounded_by(key) == name
        ]
        if figure is not None:
            rows.append(
                [
                    f"  {_LABELS[name]}",
                    f"{figure:.2f}" if isinstance(figure, float) else str(figure),
                    "".join(bounds),
                ]
            )
    if absent := [run.result for run in result.runs if run.result.absent]:
        rows.append(
            [
                "  absent and not ok",
                f"{sum(one.status != 'ok' for one in absent)}/{len(absent)}",
                "",
            ]
        )
    kinds = ", ".join(f"{kind} {count}" for kind, count in result.hits_by_kind.items()) or "none"
    heading = (
        f"{result.file}: {len(result.runs)} queries, {'FAILED' if result.failures else 'passed'}"
    )
    return "\n".join(
        [heading, table(rows, left=(0, 2)), f"  hits by kind: {kinds}", *map(str, result.failures)]
    )


def as_object(results: list[SetResult]) -> dict[str, Any]:
    sets = [
        {
            "file": result.file,
            "passed": not result.failures,
            "figures": result.figures,
            "thresholds": result.thresholds,
            "hits_by_kind": result.hits_by_kind,
            "failures": result.failures,
            "queries": [
                {"line": o.line, **o.result._asdict(), "hits": [hit.ref for hit in o.reply.hits]}
                for o in result.runs
            ],
        }
        for result in results
    ]
    return {"passed": not any(result.failures for result in results), "sets": sets}


def as_junit(results: list[SetResult]) -> bytes:
    """A suite for each set, with a case for its thresholds and one for each query."""
    suites = Element("testsuites", name="docmap gate")
    for result in results:
        cases = [("thresholds", result.breaches)]
        for run in result.runs:
            cases.append((run.result.query, run.failures))
        failed = sum(bool(failures) for _, failures in cases)
        suite = SubElement(
            suites,
            "testsuite",
            name=result.file,
            tests=str(len(cases)),
            failures=str(failed),
            errors="0",
        )
        for name, failures in cases:
            case = SubElement(suite, "testcase", classname=result.file, name=name)
            if failures:
                SubElement(case, "failure", message=failures[0].message).text = "\n".join(
                    map(str, failures)
                )
    indent(suites)
    # XML cannot hold control characters, even escaped.
    body = without_controls(tostring(suites, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{body}\n'.encode()
