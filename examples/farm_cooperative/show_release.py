"""Opens the release as a consumer would, and prints what is in it."""

from pathlib import Path

import duckdb

release = Path(__file__).resolve().parent / "release"
with duckdb.connect(release / "marts.duckdb", read_only=True) as marts:
    shown = "farmer_id, full_name, phone, age, district, main_crop, chronic_condition, annual_income"
    marts.sql(f"select {shown} from synthetic_farmers limit 5").show(max_width=130)
    for (name,) in marts.sql("show tables").fetchall():
        mart = marts.table(name)
        print(f"Released {name}: {len(mart):,} synthetic rows, {len(mart.columns)} columns, from made-up data.")
        print(*(f"  {path}" for path in sorted((release / name).iterdir())), sep="\n")
print(f"  {release / 'marts.duckdb'}")
