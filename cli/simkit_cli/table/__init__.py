"""`simkit table`: the pages in the browser, and their server."""

from simkit_cli.table.serving import OpenTable, open_table

__all__ = ["OpenTable", "open_table"]
