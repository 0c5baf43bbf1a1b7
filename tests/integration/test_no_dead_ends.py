"""Harmless tables of odd shapes are released under default settings."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.project import Project


def tariff():
    rng = np.random.default_rng(0)
    band, zone = rng.integers(1, 26, 4000), rng.integers(1, 13, 4000)
    return {"band": band, "zone": zone, "wage": 21_000 + 913 * band + 307 * zone + band * zone}


def contacts():
    return {"member_id": range(700), "email": [f"m{n}@example.org" for n in range(700)]}


def preferences():
    return dict(zip("abcdef", np.random.default_rng(0).random((1100, 6)).argsort().T, strict=True))


@pytest.mark.parametrize("table", [tariff, contacts, preferences])
def test_it_is_released(tmp_path, table):
    pq.write_table(pa.table(table()), tmp_path / "staff.parquet")
    project = Project(tmp_path / "new")
    project.init_from(tmp_path / "staff.parquet").ok()
    project.dbt("build").ok()
    assert project.consumer("select count(*) from synthetic_staff") == [(len(pa.table(table())),)]


def test_a_rare_key_into_a_public_lookup_is_released(tmp_path):
    codes = [f"P{n:03}" for n in range(400)]
    picked = np.random.default_rng(0).choice(codes, 900)
    pq.write_table(pa.table({"product_id": codes, "price": range(400)}), tmp_path / "products.parquet")
    pq.write_table(pa.table({"customer_id": range(900), "product_id": picked}), tmp_path / "customers.parquet")
    project = Project(tmp_path / "new")
    project.init_from(
        tmp_path / "products.parquet", tmp_path / "customers.parquet", "--public", "products", "catalogue"
    ).ok()
    project.dbt("build").ok()
    joined = "select count(*) from synthetic_customers join synthetic_products using (product_id)"
    assert project.consumer(joined) == [(900,)]
