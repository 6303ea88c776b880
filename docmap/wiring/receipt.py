"""What `init` added, kept in the repo so that anybody's `--remove` takes out that and no more."""

import json
import os
from dataclasses import asdict, dataclass, field

from docmap.errors import DocmapError
from docmap.safewrite import write_file
from docmap.textfile import read_text

RECEIPT_FILE = ".docmap-init.json"
_VERSION = 1


@dataclass
class Receipt:
    version: int = _VERSION
    edits: dict[str, int] = field(default_factory=dict)  # "file: what" -> what its undo needs
    created: list[str] = field(default_factory=list)  # files, and folders with a final slash

    @classmethod
    def load(cls, root: str) -> Receipt:
        if not os.path.lexists(path := os.path.join(root, RECEIPT_FILE)):
            return cls()
        try:
            receipt = cls(**json.loads(read_text(path, RECEIPT_FILE)))
            receipt.edits = {str(key): int(value) for key, value in receipt.edits.items()}
            receipt.created = list(map(str, receipt.created))
            if receipt.version != _VERSION or os.path.islink(path):
                raise ValueError
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise DocmapError(
                f"{RECEIPT_FILE} is damaged or from a newer docmap. Restore it, or upgrade."
            ) from error
        return receipt

    def save(self, root: str) -> None:
        path = os.path.join(root, RECEIPT_FILE)
        if self.edits:
            write_file(
                path, (json.dumps(asdict(self), indent=2, ensure_ascii=False) + "\n").encode()
            )
        elif os.path.exists(path):
            os.remove(path)
