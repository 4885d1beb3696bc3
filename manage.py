#!/usr/bin/env python
from config.commands.cli import run_django

if __name__ == "__main__":
    run_django()
