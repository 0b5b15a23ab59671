"""Check NP-hardness reductions with SAT and ILP solvers.

The public names are listed in ``__init__.pyi``, and each is loaded when first used.
"""

from importlib import import_module

import lazy_loader

from reductions.instances import display

# Instances lie below the reports, so they are handed the means to draw themselves.
display.html_of = lambda shown: import_module("reductions.report.web.page").fragment(shown)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
