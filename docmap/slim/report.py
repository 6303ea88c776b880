"""A plan as text."""

from collections import defaultdict

from docmap.slim.plan import FilePlan, Plan
from docmap.tables import table


def plan_text(plan: Plan, is_written: bool) -> str:
    parts = [_file_text(file) for file in plan.files if file.moves or file.after > plan.aim / 10]
    if plan.moved_rules:
        rules = [f"  {rule.ref}  {rule.text}" for rule in plan.moved_rules]
        heading = "These say must or never, and move with their text; --keep REF holds one back:"
        parts.append("\n".join([heading, *rules]))
    if plan.mended:
        parts.append(f"Links are mended in {', '.join(plan.mended)}.")
    return "\n\n".join([*parts, _floors_text(plan), *plan.notes, _next_step(plan, is_written)])


def _file_text(file: FilePlan) -> str:
    rows = [["  stays", one.ref, f"{one.characters:,}", one.title, one.why] for one in file.stays]
    rows += [
        ["  moves", one.ref, f"{one.characters:,}", one.title, f"{one.why}: {one.to}"]
        for one in file.moves
    ]
    heading = f"{file.path}: {file.before:,} -> {file.after:,} characters"
    return f"{heading}\n{table(rows, left=(0, 1, 3, 4))}"


def _floors_text(plan: Plan) -> str:
    agents = defaultdict(list)
    for floor in sorted(plan.floors, key=lambda floor: (floor.place != "", -floor.before)):
        agents[floor.place, floor.before, floor.after].append(floor.agent)
    rows = [
        [f"{before:,}", f"{after:,}", ", ".join(names) + (f" in {place}" if place else "")]
        for (place, before, after), names in agents.items()
    ]
    return table(
        [["before", "after", f"characters on every turn; the aim is {plan.aim:,}"], *rows],
        left=(2,),
    )


def _next_step(plan: Plan, is_written: bool) -> str:
    if not plan.writes:
        return "Nothing to move."
    if is_written:
        return "Written. Review it, `git add` the new docs, and run `docmap build`."
    return "Nothing was written. Apply this with --write, or overrule it with --keep and --move."
