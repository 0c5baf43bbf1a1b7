"""Prepare, fit, sample and audit. The dbt nodes, `Synthesizer` and the commands all call these."""
