"""Turn runs into answers: tables, intervals, charts and reports.

The names in `__init__.pyi` are imported on first use, so a run's summary loads no matplotlib.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
