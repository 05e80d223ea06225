"""Turn runs into answers: tables, intervals, charts and reports."""
