"""Users' tables. Private: use the command line."""

from .reading import open_table
from .running import Summary, check_output, process_table
from .table import Row, Table

__all__ = ["Row", "Summary", "Table", "check_output", "open_table", "process_table"]
