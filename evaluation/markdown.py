"""A record's tables as Markdown."""

from typing import Any


def cell(value: Any, digits: int, signed: bool) -> str:
    """A figure with its interval in brackets."""
    if value is None or isinstance(value, (str, int)):
        return "" if value is None else str(value)
    numbers = [value[key] for key in ("value", "low", "high")] if isinstance(value, dict) else [value]
    # A difference that rounds to 0 keeps its sign, since a verdict may rest on it.
    first, *interval = (f"{x:{'+' if signed else 'z'}.{digits}f}".replace("-", "−") for x in numbers)
    return f"{first} ({' to '.join(interval)})" if interval else first


def table_text(table: dict[str, dict[str, Any]], corner: str = "") -> str:
    """Correlations get two digits and percentages one. A difference, named with a minus, shows its sign."""
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    digits = {}
    for column in columns:
        values = [row.get(column) for row in table.values()]
        numbers = [abs(x["value"] if isinstance(x, dict) else x) for x in values if isinstance(x, (dict, float))]
        digits[column] = 2 if max(numbers, default=0) <= 1 else 1
    lines = [[corner, *columns], ["---"] * (len(columns) + 1)]
    lines += [
        [name, *(cell(row.get(column), digits[column], "−" in column + name) for column in columns)]
        for name, row in table.items()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables_text(record: dict[str, Any]) -> str:
    return "\n".join(
        f"{record['experiment']}: {name}\n\n{table_text(x)}\n" for name, x in record["tables"].items() if x
    )
