"""Results on a terminal: in colour, and plain when piped."""

from typing import Any

from rich.console import Console
from rich.text import Text

from ..files.results import telling_words
from .terminal import printable

_COLOURS = {
    "offensiveness": "magenta",
    "anger": "red",
    "disgust": "yellow",
    "fear": "cyan",
    "joy": "green",
    "sadness": "blue",
}


def _print(line: Text) -> None:
    console = Console(soft_wrap=True, highlight=False)
    if console.is_terminal:
        console.print(line)
    else:
        print(line.plain)


def _spliced(text: str, pieces: list[tuple[int, int, Text]]) -> Text:
    line, position = Text(), 0
    for start, end, piece in sorted(pieces, key=lambda found: found[:2]):
        line.append(printable(text[position:start])).append(piece)
        position = end
    return line.append(printable(text[position:]))


def print_explanation(result: dict[str, Any], styles: list[dict[str, Any]], first: bool) -> None:
    """The text with its telling words coloured, then a line for each style."""
    lines = []
    strongest: dict[tuple[int, int], tuple[float, str, str]] = {}
    width = max(len(label) for style in styles for label in (*style["labels"], "neutral"))
    name_width = max(len(style["name"]) for style in styles)
    for style in styles if result["styles"] else ():
        name, found = style["name"], result["styles"][style["name"]]
        present = found["label"] == style["labels"][0]
        active = present or (style["bipolar"] and found["label"] != "neutral")
        colour = _COLOURS.get(name, "green" if present else "red") if active else "dim"
        words = telling_words(result, style)
        for word in words:
            mark = (abs(word["scores"][name]), colour, word["text"])
            strongest[word["start"], word["end"]] = max(mark, strongest.get((word["start"], word["end"]), mark))
        listed = ", ".join(f"{word['text']} {word['scores'][name]:.2f}" for word in words)
        line = f"  {name:<{name_width}}  {found['label']:<{width}}  {found['score']:.2f}  {listed}"
        lines.append(Text(printable(line.rstrip()), style=colour))
    pieces = [
        (*span, Text(printable(word), style=f"bold underline {colour}"))
        for span, (_, colour, word) in strongest.items()
    ]
    _print(Text("\n").join([*([] if first else [Text()]), _spliced(result["text"], pieces), *lines]))


def print_rewrite(result: dict[str, Any]) -> None:
    """On a terminal, the text and its rewrite with the edits coloured. Piped, the rewrite alone and exactly."""
    if not Console().is_terminal:
        print(result["rewrite"])
        return
    for sign, side, style in (("- ", "before", "red strike"), ("+ ", "after", "bold green")):
        pieces = [(edit["start"], edit["end"], Text(printable(edit[side]), style=style)) for edit in result["edits"]]
        _print(Text(sign) + _spliced(result["text"], pieces))
