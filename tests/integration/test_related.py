"""Related tables, and the tests and treatments that they come with."""

import json
import re
import shutil

import pytest

from support.practice import BUSIEST, RARE_STATUS
from support.project import PRIVATE_SCHEMA, Result

VISITS = "synthetic_visits v join synthetic_members m using (household_id, member_no)"


def one(project, query):
    [row] = project.consumer(query)
    return row


def both(project, query):
    """The answer from the real tables, and from the release."""
    return project.sql(query.replace("synthetic_", ""))[0][0], one(project, query)[0]


def test_every_key_is_unique_made_up_and_has_its_parent(family):
    for child, parent, on in [
        ("members", "households", "using (household_id)"),
        ("visits", "members", "using (household_id, member_no)"),
        ("visits", "doctors", "using (doctor_id) where doctor_id is not null"),
        ("visits", "clinics", "on clinic_id = id"),
    ]:
        assert one(family, f"select count(*) from synthetic_{child} anti join synthetic_{parent} {on}") == (0,)
    assert one(family, "select count(*) - count(distinct (household_id, member_no)) from synthetic_members") == (0,)
    assert not set(family.consumer("select doctor_id from synthetic_doctors")) & set(
        family.sql("select doctor_id from visits")
    )
    assert family.consumer("from synthetic_clinics order by all") == family.sql("from clinics order by all")
    # A tenth had no doctor, and a twentieth of the rest had one who is missing.
    assert one(family, "select avg((doctor_id is null)::int) from synthetic_visits")[0] == pytest.approx(
        0.145, abs=0.03
    )
    assert "rows refer to a row that doctors lacks; such keys become NULL" in family.read("first_build.txt")


@pytest.mark.parametrize(
    ("query", "within"),
    [
        (
            "select avg((household_id not in (select household_id from synthetic_members))::int) from "
            "synthetic_households",
            0.05,
        ),
        (
            "select count(*) / count(distinct household_id) from synthetic_members join synthetic_households "
            "using (household_id) where is_rural",
            0.5,
        ),
        (
            "select avg((m.region = h.region)::int) from synthetic_members m join synthetic_households h using "
            "(household_id)",
            0,
        ),
        (f"select corr(fee, (age > 50)::int) from {VISITS}", 0.1),
        (
            f"select avg(((age < 18) = (treats = 'child'))::int) from {VISITS} join synthetic_doctors using "
            "(doctor_id)",
            0.1,
        ),
        (
            "select avg((clinic_id in (7, 120) = is_rural)::int) from synthetic_visits join "
            "synthetic_households using (household_id)",
            0.02,
        ),
        (
            "select avg((seen_on >= joined)::int) from synthetic_visits join synthetic_households using (household_id)",
            0,
        ),
        ("select avg(left_on - seen_on) from synthetic_visits", 0.3),
        ("select avg((abs(fee + tax - total) < 1e-9)::int) from synthetic_visits", 0),
    ],
)
def test_joins_answer_as_the_real_ones_do(released_family, query, within):
    real, synthetic = both(released_family, query)
    assert synthetic == pytest.approx(real, abs=within)


def test_visits_keep_their_gaps_and_follow_from_the_one_before(released_family):
    steps = (
        "(select seen_on - lag(seen_on) over own as gap, pulse, lag(pulse) over own as before from synthetic_visits "
        "window own as (partition by household_id, member_no order by seen_on)) where gap is not null"
    )
    assert one(released_family, f"select avg((gap in (7, 28))::int) from {steps}")[0] > 0.9
    real, synthetic = both(released_family, f"select corr(pulse, before) from {steps}")
    assert synthetic == pytest.approx(real, abs=0.12)


def test_the_split_follows_the_household_and_the_largest_is_hidden(family):
    tables = (
        f"select household_id, _understudy_individual i, _understudy_split s from {PRIVATE_SCHEMA}.{name}__prepared"
        for name in ("households", "members", "visits")
    )
    sides = f"select count(distinct i) + count(distinct s) filter (s != 'surplus') n from ({' union '.join(tables)})"
    assert family.sql(f"select distinct n from ({sides} group by household_id)") == [(2,)]
    assert (
        one(family, "select max(n) from (select count(*) n from synthetic_members group by household_id)")[0]
        < BUSIEST / 6
    )


def test_the_sources_tests_are_repeated_on_the_marts_without_the_rare_label(family):
    passed = [line for line in family.read("first_build.txt").splitlines() if " PASS " in line]
    for name in (
        "accepted_range_synthetic_members_age",
        "unique_synthetic_members_household_id_member_no",
        "accepted_values_of_synthetic_visits_status",
        "relationships_synthetic_visits_household_id_member_no",
        "expression_is_true_synthetic_visits_left_on_seen_on",
        "expression_is_true_synthetic_visits_paid_total",
        "expression_is_true_synthetic_visits_tax_fee",
    ):
        assert any(name in line for line in passed), name
    places = [place for place, _ in family.mentions([RARE_STATUS], Result(0, "", {}))]
    assert not [place for place in places if not place.startswith(("logs/", "target/", "models/schema.yml"))]
    assert one(family, "select max(income), max(income % 500) from synthetic_households")[1] == 0
    assert "capped at 60000, in bands of 500" in family.read("release/synthetic_households/report.html")


def test_a_public_table_is_marked_as_real_and_a_child_is_bound_to_its_parents(family):
    assert json.loads(family.read("release/synthetic_clinics/receipt.json"))["synthetic"] is False
    assert "They are in the phone book" in family.read("release/synthetic_clinics/report.html")
    assert "It joins to this release" in family.understudy("verify release/synthetic_visits").ok().output
    shutil.copy(family.root / "release/synthetic_doctors/receipt.json", family.root / "release/synthetic_members")
    family.understudy("verify release/synthetic_visits").refused("not made for this release of synthetic_members")


def test_one_page_covers_the_related_marts_and_follows_a_change_to_one(family):
    family.replace("models/schema.yml", "understudy: {}", "understudy: {controller: The practice}")
    family.dbt("build").ok()
    [page] = {text.decode() for name, text in family.files("release").items() if name.endswith("related.html")}
    for folder in (family.root / "release").glob("synthetic_*"):
        assert (folder / "related.html").exists()
        assert json.loads((folder / "receipt.json").read_text())["release"] in page
        family.understudy(f"verify release/{folder.name}").ok()
    assert "The practice" in page
    assert re.search(r"Article 4\(1\).*members: .*visits: ", page, re.DOTALL)


def test_one_faulty_child_holds_back_the_whole_family_whatever_is_skipped(family):
    before = family.files("release")
    family.replace(
        "models/understudy/visits/visits__candidate.py",
        "    return nodes.candidate(session, plan, prepared, generator, relatives)",
        "    session.register('drawn', nodes.candidate(session, plan, prepared, generator, "
        "relatives).to_arrow_table())\n"
        "    return session.sql('select d.* replace (o.household_id as household_id, o.member_no as member_no, '\n"
        "        'd.clinic_id + 1 as clinic_id, d.total + 1 as paid) from drawn d positional join '\n"
        "        '(from drawn order by hash(fee)) o')",
    )
    result = family.dbt("run --select visits__candidate+")
    result.refused(
        "The related model visits is blocked",
        "of their dependence on members",
        'break check on "paid", "total"',
        "to clinics",
    )
    assert family.files("release") == before


def test_a_public_candidate_that_is_not_its_source_is_blocked(family):
    before = family.files("release")
    family.sql(f"update {PRIVATE_SCHEMA}.clinics__candidate set town = 'edited' where id = 7")
    family.dbt("run --select clinics__audit synthetic_clinics").refused("drawn_by_generator")
    assert family.files("release") == before


def test_revoking_one_mart_withdraws_its_relatives(family):
    family.understudy("revoke members").ok()
    assert family.consumer("show tables") == []
    states = {
        mart["mart"]: mart["state"] for mart in json.loads(family.understudy("status --json").ok().output)["marts"]
    }
    assert (states["synthetic_members"], states["synthetic_visits"]) == ("revoked", "withdrawn")


def test_a_rule_that_the_source_breaks_and_settings_that_do_not_apply_are_refused(family):
    family.replace("models/schema.yml", '"left_on >= seen_on"', '"left_on > seen_on"')
    family.replace(
        "models/schema.yml",
        "{understudy: {}}}\n    constraints",
        "{understudy: {rows: 9, where: age > 3, order_by: region}}}\n    constraints",
    )
    family.understudy("sync").ok()
    family.dbt("run --select +visits__plan +members__plan").refused(
        "the source breaks `checks`, item 1 in",
        "Set `rows` there",
        "do not apply to related tables",
        '`order_by` names "region"',
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "{name: household_id, data_tests: [unique, not_null]}",
            "{name: household_id, data_tests: [unique, relationships: {arguments: {to: ref('households'), "
            "field: household_id}}]}",
            "households -> households form a cycle",
        ),
        (
            "  - name: visits\n    config: {meta: {understudy: {",
            "  - name: visits\n    config: {meta: {understudy: {public: true, reason: x, ",
            "would give away real keys",
        ),
    ],
)
def test_sync_refuses_a_cycle_and_a_public_child(family, old, new, message):
    family.replace("models/schema.yml", old, new)
    family.understudy("sync").refused(message)
