#!/usr/bin/env python
"""The verbs of `heldout`, and Django's own commands."""

import sys

from courseware.config.cli import VERBS, called_verb, main

if __name__ == "__main__":
    argv = sys.argv[1:]
    verb = called_verb(argv)
    if verb is not None and verb not in VERBS:
        argv.insert(argv.index(verb), "manage")
    raise SystemExit(main(argv))
