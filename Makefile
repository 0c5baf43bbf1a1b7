PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# The tests start hundreds of processes, and each would compile the library afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test test-versions test-floors lint benchmark

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt scripts/install_language_tools
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[dev,documents,dp,ocr]"
	scripts/install_language_tools .venv
	touch $@

demo: setup
	cd examples/farm_cooperative && understudy init && understudy sync && dbt build && python show_release.py

.venv/spark: .venv/installed
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[spark]"
	touch $@

test: .venv/spark
	.venv/bin/pytest --numprocesses auto --maxprocesses 4

test-versions: .venv/spark
	scripts/test_dbt_version 1.10.8
	scripts/test_dbt_version 1.12.0

test-floors: setup
	scripts/test_floors

lint: setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

benchmark: setup
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[benchmarks]"
	.venv/bin/python benchmarks/peers.py
	.venv/bin/python benchmarks/ablation.py
	.venv/bin/python benchmarks/shapes.py
	.venv/bin/python benchmarks/audit.py
	.venv/bin/python benchmarks/small_builds.py
	.venv/bin/python benchmarks/levels.py
	.venv/bin/python benchmarks/releases.py
	.venv/bin/python benchmarks/related.py
	.venv/bin/python benchmarks/private.py
	.venv/bin/python benchmarks/scale.py
	.venv/bin/python benchmarks/people.py
	.venv/bin/python benchmarks/parse.py
	.venv/bin/python benchmarks/paper.py
	.venv/bin/python benchmarks/deontic.py
	.venv/bin/python benchmarks/columns.py
	.venv/bin/python benchmarks/column_kinds.py
	.venv/bin/python benchmarks/policies.py
