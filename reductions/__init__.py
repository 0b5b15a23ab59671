"""Check NP-hardness reductions with SAT and ILP solvers.

The public names are listed in ``__init__.pyi``, and each is loaded when first used.
"""

from importlib import import_module
from pathlib import Path

import lazy_loader

# A checkout links its top-level instances/ and solvers/ into this folder. In an unpacked ZIP, or a
# clone without symbolic links, each link is a text file, so they are imported from where they are.
if Path(__file__).with_name("instances").is_file():
    __path__.append(str(Path(__file__).parents[1]))

from reductions.instances import display

# Instances lie below the reports, so they are handed the means to draw themselves.
display.html_of = lambda shown: import_module("reductions.report.web.page").fragment(shown)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
