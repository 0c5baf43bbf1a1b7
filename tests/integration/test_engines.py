"""`dp_gan` and `metadata`, behind the same graph and gate."""

import json

from support.people import PRIVATE, people
from support.project import PRIVATE_SCHEMA, Project

DESCRIBED = """\
version: 2
models:
  - name: people
    config: {meta: {understudy: {engine: metadata, rows: 40}}}
    columns:
      - {name: person_id, data_type: varchar, data_tests: [unique, not_null]}
      - {name: region, data_type: varchar, data_tests: [accepted_values: {arguments: {values: [north, south]}}]}
  - name: visits
    config: {meta: {understudy: {engine: metadata, rows: 300}}}
    columns:
      - name: person_id
        data_type: varchar
        data_tests: [not_null, relationships: {arguments: {to: ref('people'), field: person_id}}]
      - {name: fee, data_type: "decimal(6,2)", config: {meta: {understudy: {range: [5, 80], completeness: 0.5}}}}
"""


def test_a_private_release_hides_the_audit_and_spends_from_a_budget(project):
    project.load(people(5000, seed=1))
    project.configure({"engine": "dp_gan", "epsilon": 2, "epsilon_budget": 3})
    project.understudy("sync").ok()
    result = project.dbt("build").ok()
    receipt, report = project.receipt(), project.read("release/synthetic_people/report.html")
    assert receipt["rows"] == receipt["privacy"]["rows"]
    assert set(receipt["scores"].values()) == {None}
    assert all(tally == {"findings": 1, "passed": 1} for tally in receipt["checks"].values())
    assert "Adds to epsilon" in report
    assert not any(word in report for word in ("<svg", "of members", "AUC"))
    assert "of members" in project.read(".understudy/reports/people.html")
    assert project.mentions(PRIVATE, result) == []
    project.understudy("verify release/synthetic_people").ok()

    # More rows from the same generator are free.
    project.configure({"engine": "dp_gan", "epsilon": 2, "epsilon_budget": 3, "rows": 900})
    assert "the generator is reused" in project.dbt("build").ok().output
    assert json.loads(project.understudy("status --json").output)["spent"] == {"": {"epsilon": 2, "delta": 1e-6}}
    before = project.published()
    project.load(people(5001, seed=1))
    project.dbt("build").refused("have spent an epsilon of 2, and 2 more would pass their budget of 3")
    assert project.published() == before


def test_a_pack_can_cap_epsilon_and_treatments_that_mix_people_are_refused(project):
    project.write("policy_rules/dp.yml", "format: 1\nrules: [{id: dp-1, location: '1', max_epsilon: 1}]")
    assert "the rule dp-1 requires the `dp_gan` engine" in project.understudy("sync").ok().output
    project.configure({"engine": "dp_gan", "epsilon": 2}, income={"treat": {"swap": 0.1}})
    project.understudy("sync").ok()
    project.dbt("build").refused("the rule dp-1 caps `epsilon` at 1", '`swap` on "income" mixes individuals')


def test_related_tables_are_refused_under_dp_gan(family):
    family.replace("models/schema.yml", "understudy: {}", "understudy: {engine: dp_gan, epsilon: 1}")
    family.understudy("sync").refused("`dp_gan` gives no guarantee across related tables")


def test_metadata_builds_with_the_source_absent_and_never_names_it(tmp_path):
    project = Project.existing(tmp_path, people(5))
    (project.root / "people.parquet").unlink()
    project.write("models/visits.sql", "select * from missing_table")
    project.write("models/schema.yml", DESCRIBED.replace(", rows: 300", "").replace("range: [5, 80], ", ""))
    project.understudy("init").ok()
    project.understudy("sync").refused("declare `rows`", 'for each of "fee", declare `range')
    project.write("models/schema.yml", DESCRIBED)
    project.understudy("sync").ok()
    result = project.dbt("build --select +people__export").ok()
    assert not {"model.clinic.people", "model.clinic.visits"} & set(result.statuses)
    assert not any(
        name in project.read("logs/dbt.log") for name in ('"main"."people"', '"main"."visits"', "people.parquet")
    )
    assert project.consumer(
        "select count(*), max(fee) <= 80 from synthetic_visits join synthetic_people using (person_id)"
    ) == [(300, True)]
    assert project.sql(f"select count(*) from {PRIVATE_SCHEMA}.visits__audit where status != 'pass'") == [(0,)]
    assert project.receipt()["real_data_used"] is False
    assert "No real data was used" in project.read("release/synthetic_people/report.html")
    project.understudy("verify release/synthetic_visits").ok()
