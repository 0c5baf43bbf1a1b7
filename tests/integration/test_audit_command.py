"""`understudy audit` on files."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

from dbt_understudy.cli.commands import main
from support.people import PRIVATE, people

FILES = "--train train.csv --holdout holdout.csv --synthetic synthetic.csv"


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    real, synthetic = people(1250).to_pandas(), people(1001, seed=1)[1:].to_pandas()
    synthetic = synthetic.assign(person_id=synthetic["person_id"] + "s", full_name=synthetic["full_name"] + "son")
    return {"train": real[:1000], "holdout": real[1000:], "synthetic": synthetic}


def audit(tables, options="", **changes):
    for name, rows in (tables | changes).items():
        rows.to_csv(f"{name}.csv", index=False)
    result = CliRunner().invoke(main, f"audit {FILES} {options}", catch_exceptions=False)
    assert not [word for word in PRIVATE if word in result.output]
    return result


def findings(result, **wanted):
    return [f for f in json.loads(result.output)["findings"] if wanted.items() <= f.items()]


def test_independent_rows_pass_at_low(tables):
    result = audit(tables, "--json")
    assert (result.exit_code, json.loads(result.output)["verdict"]) == (0, "pass")
    assert {f["margin"] for f in findings(result, check="ks_within_bound")} == {0.1}
    assert all(f["lower"] <= f["value"] <= f["upper"] and f["sampled"] for f in findings(result))


def test_a_copy_is_blocked(tables):
    result = audit(tables, synthetic=tables["train"])
    assert result.exit_code == 1
    assert "fail          membership_below" in result.output
    assert 'column "person_id": 1,000 cells hold a real value' in result.output
    assert "meta" not in result.output


def test_one_real_identifier_blocks_whatever_its_case(tables):
    tables["synthetic"].loc[7, "person_id"] = "px-001200"
    [finding] = findings(audit(tables, "--json"), status="fail")
    assert (finding["column"], finding["value"]) == ("person_id", 1)


def test_members_rare_labels_block_and_those_of_an_independent_sample_do_not(tables):
    for name, rows in tables.items():
        rows["tribe"] = [f"{name}{n}" if n < len(rows) / 10 else "common" for n in range(len(rows))]
    assert audit(tables).exit_code == 0
    tables["synthetic"]["tribe"] = tables["train"]["tribe"].to_numpy()
    assert findings(audit(tables, "--json"), status="fail", column="tribe", measure="excess_shown")


def test_too_few_held_out_rows_are_inconclusive(tables):
    result = audit(tables, holdout=tables["holdout"][:20])
    assert (result.exit_code, result.output.splitlines()[-1]) == (1, "Blocked: the audit is inconclusive.")


def test_order_case_and_number_spelling_change_nothing(tables):
    clean = audit(tables, "--json")
    respelt = tables["synthetic"][::-1].iloc[:, ::-1].rename(columns=str.upper)
    assert audit(tables, "--json", synthetic=respelt, train=tables["train"][::-1]).output == clean.output
    copied = tables["train"].astype({"age": float}).drop(columns=["person_id", "full_name"])
    result = audit(tables, synthetic=copied)
    assert "fail          no_exact_matches" in result.output
    assert "not audited: person_id, full_name." in result.output


def test_a_policy_or_a_seed_sets_the_levels(tables, released):
    seed = released.root / "seeds/understudy/column_sensitivities.csv"
    for options in ("--policy gdpr", f"--sensitivities {seed}"):
        result = audit(tables, f"--json --target region {options}")
        assert [f["margin"] for f in findings(result, column="diagnosis", measure="t_closeness")] == [0.3]
        assert len(findings(result, check="utility_above")) == 5
    result = audit(tables, f"--sensitivities {seed} --model peple")
    assert (result.exit_code, 'Did you mean "people"' in result.output) == (2, True)
    result = audit({name: rows.assign(extra=1) for name, rows in tables.items()}, f"--sensitivities {seed}")
    assert (result.exit_code, 'no row for "extra"' in result.output) == (2, True)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: {"holdout": t["holdout"].drop(columns="age")}, "", 'holdout.csv: it lacks the column "age"'),
        (lambda t: {"synthetic": t["synthetic"].rename(columns={"age": "agee"})}, "", 'Did you mean "age"'),
        (lambda t: {"synthetic": t["synthetic"].assign(age=PRIVATE[0])}, "", 'column "age" is VARCHAR'),
        (lambda t: {"synthetic": t["synthetic"][:0]}, "", "the table is empty"),
        (lambda t: {"holdout": pd.concat([t["holdout"], t["train"][:3]])}, "", "3 individuals"),
        (lambda t: dict.fromkeys(t, t["train"].iloc[:, 2:]), "", "100% of the --holdout rows are in --train"),
        (lambda t: {}, "--individual pension", "is NULL in"),
        (lambda t: {}, "--target regio", 'Did you mean "region"'),
        (lambda t: {"synthetic": t["synthetic"].drop(columns="age")}, "--target age", "lacks the target"),
        (lambda t: {}, "--sensitivities train.csv", "this is not a column_sensitivities.csv"),
        (lambda t: {}, "--sensitivities train.csv --policy gdpr", "not both"),
        (lambda t: {}, "--model people", "needs --sensitivities"),
    ],
)
def test_bad_input_exits_2(tables, change, options, message):
    result = audit(tables, options, **change(tables))
    assert result.exit_code == 2
    assert message in result.output
