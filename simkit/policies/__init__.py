"""Policies: naming them, changing their parts and parameters, and saving them.

The names in `__init__.pyi` are imported on first use, so reading a run folder loads no Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
