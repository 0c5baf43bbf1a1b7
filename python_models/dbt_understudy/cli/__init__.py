"""The `understudy` command."""

from dbt_understudy.cli.commands import main

__all__ = ["main"]
