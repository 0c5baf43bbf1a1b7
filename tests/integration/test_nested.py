"""Lists, structs, JSON and multi-select text, whose fields are protected and audited one by one."""

import pyarrow.parquet as pq

from support.nested import nested_people
from support.project import PRIVATE_SCHEMA, Project


def test_nested_columns_are_released_with_a_policy_for_each_field(tmp_path):
    pq.write_table(nested_people().to_arrow_table(), tmp_path / "people.parquet")
    project = Project(tmp_path / "new")
    synced = project.init_from(tmp_path / "people.parquet").ok()
    assert "plan.email (high, replaced)" in synced.output
    assert project.mentions(["@real.example", "zanzibar"], project.dbt("build").ok()) == []
    means = "avg(plan.seats), avg(len(tags)), avg((plan.email like '%@synthetic.example')::int)"
    [(seats, tags, emails)] = project.sql(f"select {means} from synthetic_people")
    assert (round(seats), round(tags), emails) == (2, 1, 1)
    audited = {name for (name,) in project.sql(f'select "column" from {PRIVATE_SCHEMA}.people__audit')}
    assert {"plan.seats", "tags[2]", "event.page", "crops[1]"} <= audited
    report = project.read("release/synthetic_people/report.html")
    assert "<td>plan.seats</td>" in report
    assert "always empty" not in report
    project.understudy("verify release/synthetic_people").ok()

    project.replace("models/people.yml", "understudy: {}", "understudy: {rows: 1500}")
    project.understudy("sync").ok()
    project.dbt("build").ok()
    assert project.sql(f"from {PRIVATE_SCHEMA}.people__audit where measure = 'pooled_auc'")
