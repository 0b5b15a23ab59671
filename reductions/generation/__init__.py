"""Hard instances with known answers, their measured hardness, and encodings for outside solvers."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
