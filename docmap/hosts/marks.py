"""Words of the hooks' own, by which `cost` finds them again in the agents' logs."""

POINTERS_MARK = "docmap: these docs may help. Open one with `docmap read REF`."
REFUSAL_MARK = "so here is its card instead."
