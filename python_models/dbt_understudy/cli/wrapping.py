"""Lays out a labelled paragraph for the console."""

import textwrap


def labelled(label: str, text: str) -> str:
    return textwrap.fill(
        text, 118, initial_indent=f"  {label:<12} ", subsequent_indent=" " * 15, break_on_hyphens=False
    )
