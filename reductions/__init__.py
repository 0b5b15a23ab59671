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
    import_module("instances")
    import_module("solvers")
finally:
    del sys.path[0]

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
