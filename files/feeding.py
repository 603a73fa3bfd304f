"""Feeds texts to a model so that one it cannot take ends nothing."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from .results import Result

Process = Callable[[Iterator[str]], Iterable[Result]]
Key = TypeVar("Key")

_HARMLESS = "Thank you."


def feed(process: Process, items: Iterator[tuple[Key, str]]) -> Iterator[tuple[Key, Result]]:
    """Each key with its text's result, or with `{"text", "failure"}`, in order.

    The model gets one long stream, so that it can batch as it likes. If it raises, the texts that it held are tried
    one by one, and a new stream starts behind them.
    """
    held: deque[tuple[Key, str]] = deque()
    unreadable: Exception | None = None

    def texts() -> Iterator[str]:
        nonlocal unreadable
        try:
            for item in items:
                held.append(item)
                yield item[1]
        except Exception as error:
            unreadable = error

    while True:
        try:
            for result in process(texts()):
                yield held.popleft()[0], result
            break
        except Exception:
            if not held:
                raise
        while held:
            key, text = held.popleft()
            yield key, _alone(process, text)
    if unreadable:
        raise unreadable
    if held or next(items, None) is not None:
        raise RuntimeError("The model gave fewer results than there are texts.")


def _alone(process: Process, text: str) -> Result:
    try:
        (result,) = process(iter([text]))
    except Exception as error:
        failure = " ".join(f"{type(error).__name__}: {error}".split())[:300]
    else:
        return result
    list(process(iter([_HARMLESS])))  # If this fails too, the fault is not the text's, and the run must stop.
    return {"text": text, "failure": failure}
