#!/usr/bin/env python
from fplchat.__main__ import main

if __name__ == "__main__":
    main()
