"""A made-up medical practice: households, their members, and visits to doctors at public clinics."""

import datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from support.project import FILES, Project

RARE_STATUS, BUSIEST = "zq_absconded", 90
SCHEMA = f"""\
version: 2
models:
  - name: households
    config: {{meta: {{understudy: {{}}}}}}
    columns:
      - {{name: household_id, data_tests: [unique, not_null]}}
      - name: income
        config: {{meta: {{understudy: {{treat: {{band: 500, top_code: 60000}}}}}}}}
  - name: members
    config: {{meta: {{understudy: {{}}}}}}
    constraints:
      - {{type: primary_key, columns: [household_id, member_no]}}
    columns:
      - name: household_id
        data_tests:
          - relationships: {{arguments: {{to: ref('households'), field: household_id}}}}
      - name: age
        data_tests:
          - accepted_range: {{arguments: {{min_value: 0, max_value: "{{{{ var('oldest', 110) }}}}"}}}}
  - name: doctors
    config: {{meta: {{understudy: {{}}}}}}
    columns:
      - {{name: doctor_id, data_tests: [unique]}}
  - name: clinics
    config: {{meta: {{understudy: {{public: true, reason: They are in the phone book}}}}}}
  - name: visits
    config: {{meta: {{understudy: {{checks: ["left_on >= seen_on", "status != 'open' or left_on is null"]}}}}}}
    constraints:
      - type: foreign_key
        columns: [household_id, member_no]
        to: ref('members')
        to_columns: [household_id, member_no]
      - {{type: check, expression: "paid <= total"}}
    columns:
      - {{name: household_id, data_tests: [not_null]}}
      - {{name: member_no, data_tests: [not_null]}}
      - name: doctor_id
        data_tests:
          - relationships: {{arguments: {{to: ref('doctors'), field: doctor_id}}, config: {{severity: warn}}}}
      - name: clinic_id
        data_tests:
          - not_null
          - relationships: {{arguments: {{to: ref('clinics'), field: id}}}}
      - name: status
        data_tests:
          - accepted_values: {{arguments: {{values: [open, closed, {RARE_STATUS}]}}}}
      - name: tax
        config: {{meta: {{understudy: {{expression: "round(fee * 0.2, 2)"}}}}}}
"""
# As dbt-utils has it, which cannot be fetched here.
RANGE_TEST = """
{% test accepted_range(model, column_name, min_value, max_value) %}
select * from {{ model }} where not {{ column_name }} between {{ min_value }} and {{ max_value }}
{% endtest %}
"""


def tables(count):
    rng, day = np.random.default_rng(0), datetime.timedelta(1)
    kinds = rng.choice(["child", "adult"], 600)
    rows = {name: [] for name in ("households", "members", "visits")}
    for number in range(count):
        key, is_rural = f"H{number:05d}", bool(rng.random() < 0.4)
        joined, region = datetime.date(2020, 1, 1) + int(rng.integers(900)) * day, str(rng.choice(["n", "s", "e"]))
        income = round(float(rng.lognormal(10 - is_rural / 2, 0.4)))
        rows["households"].append(
            {"household_id": key, "is_rural": is_rural, "region": region, "joined": joined, "income": income}
        )
        for member in range(BUSIEST if number == 0 else rng.poisson(3.5 if is_rural else 1.4)):
            age = int(rng.integers(25, 80) if member < 2 else rng.integers(18))
            member_key = {"household_id": key, "member_no": member + 1}
            rows["members"].append(member_key | {"age": age, "region": region})
            seen, pulse = joined + int(rng.integers(200)) * day, rng.normal(70, 10)
            for _ in range(rng.poisson(3 if age > 50 else 1)):
                fee, is_open = round(float(rng.lognormal(4 + (age > 50), 0.3)), 2), rng.random() < 0.2
                doctor = int(rng.choice(np.flatnonzero(kinds == ("child" if age < 18 else "adult")))) + 1
                total = round(fee + round(fee * 0.2, 2), 2)
                visit = {
                    "doctor_id": None if rng.random() < 0.1 else 9_000 + doctor if rng.random() < 0.05 else doctor,
                    "clinic_id": int(rng.choice([7, 120] if is_rural else [31, 4000])),
                    "seen_on": seen,
                    "left_on": None if is_open else seen + int(rng.poisson(2)) * day,
                    "status": "open" if is_open else "closed",
                    "pulse": round(pulse),
                    "fee": fee,
                    "tax": round(fee * 0.2, 2),
                    "total": total,
                    "paid": round(total * float(rng.choice([0, 0.5, 1])), 2),
                }
                rows["visits"].append(member_key | visit)
                seen, pulse = seen + int(rng.choice([7, 28])) * day, 70 + 0.85 * (pulse - 70) + rng.normal(0, 5)
    rows["visits"][7] |= {"status": RARE_STATUS}
    return {name: pa.Table.from_pylist(table_rows) for name, table_rows in rows.items()} | {
        "doctors": pa.table(
            {
                "doctor_id": np.arange(1, 601),
                "treats": kinds,
                "years": rng.uniform(1, 40, 600).round(2),
                "score": rng.normal(50, 9, 600).round(1),
            }
        ),
        "clinics": pa.table({"id": [7, 31, 120, 4000, 5000], "town": list("abcde")}),
    }


def practice(root, households=1100):
    project = Project(root)
    for name in ("dbt_project.yml", "profiles.yml"):
        project.write(name, FILES[name])
    for name, rows in tables(households).items():
        project.write(f"models/{name}.sql", f"select * from '{name}.parquet'\n")
        pq.write_table(rows, project.root / f"{name}.parquet")
    project.write("models/schema.yml", SCHEMA)
    project.write("tests/generic/accepted_range.sql", RANGE_TEST)
    return project
