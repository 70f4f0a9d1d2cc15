import gc
import sys

# `up` is five processes. Many images set PYTHONDONTWRITEBYTECODE, under which each would compile
# every library again, at every start.
sys.dont_write_bytecode = False
# At the default of 700, a quarter of a start goes on looking for garbage among the imports.
gc.set_threshold(20_000)

from fplchat.cli import main  # noqa: E402

__all__ = ["main"]

if __name__ == "__main__":
    main()
