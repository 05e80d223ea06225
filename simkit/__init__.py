"""Play seeded deals of Samba, Canasta Manzana and Classic Canasta.

The names in `__init__.pyi` are imported on first use, so this loads neither Numba nor Polars.
"""

import lazy_loader

from simkit.native import sources as _sources  # noqa: F401  # read before any of them is imported

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("env", "__version__")]
