"""Telling tantivy's failures from all others: only they are a reason to rebuild the index."""

from collections.abc import Callable
from functools import wraps


class IndexFailureError(Exception):
    """The index cannot be read or written: it is damaged, or the disk is full."""

    @property
    def may_pass(self) -> bool:
        """On Windows a commit fails now and then while a virus scanner has a file open."""
        return "Access is denied" in str(self) or "code: 5, kind: PermissionDenied" in str(self)


def uses_tantivy[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Mark a function that does nothing but call tantivy and decode what it stored."""

    @wraps(function)
    def guarded(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **options)
        except UnicodeEncodeError:  # it is the caller's text that is wrong
            raise
        except BaseException as error:
            # Tantivy raises ValueError or OSError, or panics with a class that cannot be imported.
            if isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException":
                raise IndexFailureError(str(error)) from error
            raise

    return guarded
