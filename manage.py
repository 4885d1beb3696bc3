#!/usr/bin/env python
from config.cli import run_django

if __name__ == "__main__":
    run_django()
