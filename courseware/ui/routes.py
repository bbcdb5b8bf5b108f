"""Gathering URLs from the modules that hold their views."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

from django.urls import URLPattern


def gathered(views: ModuleType, name: str) -> list[URLPattern]:
    """The lists called `name` of every module in the package."""
    found = walk_packages(views.__path__, f"{views.__name__}.")
    return [url for each in found for url in getattr(import_module(each.name), name, [])]
