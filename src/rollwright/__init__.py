"""Make, check and keep tabletop role-playing characters. The library is in `rollwright.api`."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rollwright.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the command line imports only what each command needs.
        # `from rollwright import limits` asks here first, and must not load it.
        if not find_spec(f"rollwright.{name}"):
            api = import_module("rollwright.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'rollwright' has no attribute '{name}'")
