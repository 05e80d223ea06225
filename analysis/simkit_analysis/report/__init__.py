"""The report: one page, with its charts and tables as files beside it."""
