"""`report.html`: one self-contained page about a candidate, for the person who signs it off."""
