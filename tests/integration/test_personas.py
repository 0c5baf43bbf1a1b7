"""A made-up person has one name across tables."""

import pyarrow as pa
import pyarrow.parquet as pq
from faker import Faker

from support.project import Project


def test_a_childs_email_spells_its_owners_name(tmp_path):
    fake = Faker()
    fake.seed_instance(0)
    names = [(fake.first_name(), fake.last_name()) for _ in range(700)]
    first, last = zip(*names, strict=True)
    customers = {"customer_id": range(700), "first_name": first, "last_name": last, "tier": [n % 3 for n in range(700)]}
    whose = [n // 2 for n in range(1400)]
    emails = [f"{first[n][0]}{last[n]}{n}@mail.example".lower() for n in whose]
    orders = {"order_id": range(1400), "customer_id": whose, "email": emails, "items": [n % 5 for n in range(1400)]}
    for name, columns in {"customers": customers, "orders": orders}.items():
        pq.write_table(pa.table(columns), tmp_path / f"{name}.parquet")
    project = Project(tmp_path / "new")
    project.init_from(*sorted(tmp_path.glob("*.parquet"))).ok()
    project.dbt("build").ok()
    assert project.sql(
        "select bool_and(starts_with(email, lower(first_name[1] || last_name))), count(distinct email) <= 700 "
        "from synthetic_orders join synthetic_customers using (customer_id)"
    ) == [(True, True)]
