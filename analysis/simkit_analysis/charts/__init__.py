"""The house style, and the forms of a run's charts.

Those in `__init__.pyi` are imported on first use, so a table can name its chart without loading
Matplotlib. Each draws a tidy frame whose `subject` is an enum of all the report's subjects.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
