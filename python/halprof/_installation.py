"""Finds the rest of halprof, which came with this package."""

from __future__ import annotations

import os
from typing import NamedTuple


class Installation(NamedTuple):
    package: str
    """The folder of the npm package."""
    node: str
    """The program that runs it."""


def find_installation() -> Installation | None:
    folder = os.path.dirname(os.path.realpath(__file__))
    # A clone, the tarball and the archive have this package in their python/ folder. The wheel
    # installs libexec/halprof under the prefix, which is a few folders above site-packages.
    places = [os.path.dirname(os.path.dirname(folder))]
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        places.append(os.path.join(folder, "libexec", "halprof"))
    for package in places:
        if os.path.exists(os.path.join(package, "bin", "halprof.js")):
            bundled = os.path.join(package, "node", "bin", "node")
            return Installation(package, bundled if os.path.exists(bundled) else "node")
    return None
