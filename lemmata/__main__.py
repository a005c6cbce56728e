import sys
from importlib import import_module

if not sys.flags.safe_path:
    del sys.path[0]  # the current folder, where a theory.py would hide lemmata's own package
import_module("lemmata.cli").main()
