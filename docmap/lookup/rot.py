"""Warning of a path that a reply quotes, and that the repo no longer has."""

from docmap.lookup.reply import Reply
from docmap.scan.kinds import is_dated_record
from docmap.scan.mentions import deleted_as, is_missing, named_paths
from docmap.tokens import count_tokens


def with_gone_paths(reply: Reply, budget: int, root: str, index_location: str | None) -> Reply:
    """By git's history as the last `build` or `check` saw it."""
    missing = [
        (named, hit.path)
        for hit in reply.hits
        for named in named_paths(hit.excerpt)
        if is_missing(named, hit.path, root) and not (hit.standing or is_dated_record(hit.path))
    ]
    if not missing:
        return reply
    from docmap.index.deletions import stored_deletions

    _, deleted = stored_deletions(index_location)
    gone = list(dict.fromkeys(named for named, doc in missing if deleted_as(named, doc, deleted)))
    while gone:
        if count_tokens(text := f"{reply.text}\nGone from the repo: {', '.join(gone)}") <= budget:
            return reply._replace(text=text)
        gone.pop()
    return reply
