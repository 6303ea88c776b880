"""Telling tantivy's failures from all others: only they are a reason to rebuild the index."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class IndexFailureError(Exception):
    """The index cannot be read or written: it is damaged, or the disk is full."""

    @property
    def may_pass(self) -> bool:
        """On Windows a commit fails now and then while a virus scanner has a file open."""
        return "Access is denied" in str(self) or "code: 5, kind: PermissionDenied" in str(self)


def uses_tantivy(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Mark a function that does nothing but call tantivy and decode what it stored."""

    @wraps(function)
    def guarded(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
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
