"""Users' tables. Private: use the command line."""

from .reading import open_table
from .table import Row, Table

__all__ = ["Row", "Table", "open_table"]
