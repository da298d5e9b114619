"""Reading what we stored earlier, which may have been damaged since."""

from collections.abc import Iterator
from contextlib import contextmanager

from theory.errors import InputError

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@contextmanager
def loading(what: object) -> Iterator[None]:
    """Whatever goes wrong while a document is taken apart is its own fault, and is reported so."""
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot load {what}: {error}") from None
    except _DAMAGE as error:
        raise InputError(f"cannot load {what}: it is damaged ({type(error).__name__}: {error})") from None
