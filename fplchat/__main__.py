import sys

# `up` is five processes. Many images set PYTHONDONTWRITEBYTECODE, under which each would compile
# every library again, at every start.
sys.dont_write_bytecode = False

from fplchat.cli import main  # noqa: E402

__all__ = ["main"]

if __name__ == "__main__":
    main()
