"""Check NP-hardness reductions with SAT and ILP solvers.

The public names are listed in ``__init__.pyi``, and each is loaded when first used.
"""

import sys
from importlib import import_module
from pathlib import Path

import lazy_loader

# A user's own instances.py or solvers.py may come earlier on the path than our packages do.
sys.path.insert(0, str(Path(__file__).parent.parent))
try:
    _display = import_module("instances.display")
    import_module("solvers")
finally:
    del sys.path[0]

_PAGES = "reductions.reports.web.page"
_display.renderers["fragment"] = lambda shown: import_module(_PAGES).fragment(shown)
_display.renderers["page"] = lambda shown: import_module(_PAGES).page(shown)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
