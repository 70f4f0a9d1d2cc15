#!/usr/bin/env python
from fplchat.cli import main

if __name__ == "__main__":
    main()
