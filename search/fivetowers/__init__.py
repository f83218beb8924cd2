"""Play, search and study the card game 5 Towers and its Mighty Towers expansion."""

import lazy_loader as _lazy_loader

# The public names are in `__init__.pyi`. Many are slow to import, and a search needs few of them.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
