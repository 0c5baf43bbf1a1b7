"""A policy document, lineage, `explain` and `rules`, through the real commands."""

import csv
import io
import re
from datetime import date

from support.people import PRIVATE
from support.project import PRIVATE_SCHEMA

POLICY = """\
# Clinic policy

1. The clinic may share age and income records with its auditor.
2. Region may be published.
3. The clinic must obtain consent before any research.
"""


def seed(project):
    rows = csv.DictReader(io.StringIO(project.read("seeds/understudy/column_sensitivities.csv")))
    return {row["column"]: row for row in rows}


def test_from_a_sentence_to_a_threshold_and_a_stale_audit(project):
    assert "passed all" in project.understudy("explain people.income").ok().output
    project.write("policy_rules/clinic.md", POLICY)
    assert "It is stale" in project.understudy("explain people").ok().output
    project.dbt("run --select synthetic_people+").refused("changed after the audit")
    project.understudy("review --accept-all --by QA").ok()
    assert "~ people.region: sensitivity medium -> low" in project.understudy("sync").ok().output

    project.append("policy_rules/clinic.md", "4. Income figures must not be given to {{ 1/0 }} third parties.\n")
    project.understudy("sync --check").refused("~ people.income: sensitivity medium -> high")
    before = seed(project)
    project.understudy("sync").ok()
    assert seed(project)["region"] == before["region"]
    project.dbt("build").ok()

    result = project.understudy("explain people.INCOME").ok()
    for line in ("clinic.md, Section 4 (prohibition", "must not be given", "max_ks 0.03", "pass, ks_within_bound"):
        assert line in result.output
    assert "stale" not in result.output
    assert project.mentions(PRIVATE, result) == []
    assert re.search(
        r"Duties left to people.*\n +consent .*Section 3", project.understudy("explain people").ok().output
    )
    chain = f"from {PRIVATE_SCHEMA}.understudy_column_policy join {PRIVATE_SCHEMA}.understudy_rules using (rule_id)"
    assert project.sql(f"select location {chain} where \"column\" = 'income'") == [("Section 4",)]


def test_a_reading_loosens_only_while_it_is_accepted_and_the_report_accounts_for_it(project):
    project.write("policy_rules/clinic.md", POLICY + "4. Rainfall must not be shared.\n")
    assert "2 of the policy's clauses would loosen" in project.understudy("sync").ok().output
    assert seed(project)["region"]["sensitivity"] == "high"
    listed = project.understudy("review").ok().output
    rule_id = re.search(r"(r-\w+) +clinic.md, Section 2\n.*Region may be published", listed)[1]
    project.understudy(f"review --accept {rule_id}").refused("--by NAME")
    project.understudy("review --accept r-0 --by QA").refused('no clause that awaits review has the id "r-0"')
    project.understudy(f"review --accept {rule_id} --by <QA>").ok()
    project.dbt("build").refused("the policy changed after the last sync")

    project.configure({"controller": "The <b>clinic</b>", "expires": date(2031, 5, 1)})
    project.understudy("sync").ok()
    assert [seed(project)[name]["sensitivity"] for name in ("region", "age")] == ["low", "high"]
    project.dbt("build").ok()
    page = project.read("release/synthetic_people/report.html")
    for text in ("Accepted by &lt;QA&gt;", "The &lt;b&gt;clinic", "2031-05-01", "<code>lawful_basis</code>"):
        assert text in page
    assert re.search(r"Proposed, and not.*auditor.*Applied.*Duties for.*consent.*other data.*Rainfall", page, re.DOTALL)

    project.replace("policy_rules/clinic.md", "# Clinic policy", "# Rules for maps")
    assert "~ people.region: sensitivity low -> high" in project.understudy("sync").ok().output
    assert "It was accepted before" in project.understudy("review").ok().output
    project.write("understudy_review.json", "<<<<<<<")
    project.understudy("sync").refused("understudy_review.json: the file is damaged")


def test_instructions_reach_the_release_and_one_that_is_not_understood_stops_the_sync(project):
    rules = (
        "Ages must be given in bands of 10. Remove diagnoses and names from every release. Pensions must be blurred."
    )
    project.write("policy_rules/clinic.md", rules)
    before = seed(project)
    project.understudy("sync").refused("clinic.md, paragraph 1", "no treatment does what it asks", "understudy review")
    assert seed(project) == before
    assert "people: pension" in project.understudy("review --accept-all --by QA").ok().output
    project.understudy("sync").ok()
    project.dbt("build").ok()
    counts = (
        "select count(*) filter (age % 10 != 0), count(diagnosis), count(full_name), count(pension) from "
        "synthetic_people"
    )
    assert project.consumer(counts) == [(0, 0, 0, 0)]


def test_explain_names_what_it_cannot_find(project):
    project.understudy("explain peeple").refused('Did you mean "people"?')
    project.understudy("explain people.incme").refused('Did you mean "income"?')


def test_rules_prints_csv_for_documents_and_packs(project):
    project.write("ours.txt", "=Staff must not sell names.")
    [row] = csv.DictReader(io.StringIO(project.understudy("rules ours.txt").ok().output))
    assert list(row)[:6] == ["rule_id", "document", "location", "type", "trigger", "sentence"]
    assert (row["type"], row["trigger"], row["sentence"]) == ("prohibition", "must not", "'=Staff must not sell names.")
    assert project.understudy("rules hipaa").ok().output.count("§ 164.514(b)(2)(i)(") == 21
    assert project.understudy("rules missing.pdf").refused("neither a file nor a pack").code == 2


UPSTREAM = """\
sources:
  - name: raw
    config: {meta: {external_location: people.parquet}}
    tables:
      - name: register
        columns:
          - name: age
            config: {meta: {understudy: {sensitivity: low, reason: Ages are on the public roll}}}
models:
  - name: stg_people
    columns:
      - name: q7
        description: Which religion the respondent follows
      - name: joined
        config: {meta: {understudy: {sensitivity: high, max_attack_accuracy: 0.9}}}
"""
MIDDLE = """\
{{ config(materialized='ephemeral') }}
with renamed as (select * exclude (diagnosis), diagnosis as d1 from {{ ref('stg_people') }})
select * from renamed
"""
FINAL = """\
select
    person_id, d1 as c1, q7 as c2, m.age as c3, age + income as c4, year(joined) as c5, upper(md5(full_name)) as c6,
    length(full_name) % 3 as c7, age * 2 as c8, age as c9, 42 as c10, age as hiv_status
from {{ ref('middle') }} as m
"""


def test_levels_and_descriptions_follow_lineage(project):
    project.write("models/upstream.yml", UPSTREAM)
    project.write("models/stg_people.sql", "select *, region as q7 from {{ source('raw', 'register') }}")
    project.write("models/middle.sql", MIDDLE)
    project.write("models/people.sql", FINAL)
    project.configure(c9={"sensitivity": "high"})
    project.understudy("sync").ok()
    found = seed(project)
    assert {name: (row["category"], row["sensitivity"]) for name, row in found.items() if name != "person_id"} == {
        "c1": ("health", "high"),
        "c2": ("belief", "high"),
        "c3": ("age", "low"),
        "c4": ("income", "medium"),
        "c5": ("event_date", "high"),
        "c6": ("record_id", "high"),
        "c7": ("unclassified", "high"),
        "c8": ("age", "low"),
        "c9": ("age", "high"),
        "c10": ("unclassified", "high"),
        "hiv_status": ("health", "high"),
    }
    assert "inherited from register.age" in found["c3"]["basis"]
    assert "Ages are on the public roll" in found["c3"]["basis"]
    assert (found["c5"]["max_attack_accuracy"], found["c6"]["role"], found["c7"]["role"]) == (
        "0.9",
        "identifier",
        "insensitive",
    )
    project.dbt("build --select +people__plan").ok()

    project.replace("models/upstream.yml", "sensitivity: low, reason: Ages are on the public roll", "sensitivity: low")
    project.dbt("build --select +people__plan").refused("settings or tests changed after the last sync")
    project.understudy("sync").refused("upstream.yml, register.age: setting `sensitivity` loosens the policy")


def test_sql_that_cannot_be_traced_inherits_by_name(project):
    project.write("models/middle.py", "def model(dbt, session):\n    return dbt.ref('stg_people')\n")
    project.write("models/people.sql", "select columns('age|person_id') from {{ ref('middle') }}")
    project.write(
        "models/upstream.yml",
        "models: [{name: stg_people, columns: [{name: age, meta: {understudy: {sensitivity: high}}}]}]",
    )
    project.understudy("sync").ok()
    assert seed(project)["age"]["sensitivity"] == "high"
