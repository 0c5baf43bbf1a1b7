"""A treatment that a rule demands is applied whatever the column's type, or the column is withheld."""

import pytest

from dbt_understudy.policy.files import find_policy
from dbt_understudy.policy.packs import read_pack
from support.sources import decided

DAY = "(date '2019-01-05' + (range * 7 % 900)::int)"
DATED = "cut to the year, no more than 90 years ago"


@pytest.mark.parametrize(
    ("name", "values", "treated"),
    [
        ("c1", f"strftime({DAY}, '%Y%m%d')::int", DATED),
        ("c1", f"strftime({DAY}, '%Y%m')::double", DATED),
        ("c1", f"strftime({DAY}, '%d%b%Y')", DATED),
        ("c1", f"strftime({DAY}, '%m/%Y')", DATED),
        ("c1", f"epoch_ms({DAY})", DATED),
        ("c1", f"strftime({DAY}, '%m/%d/%y')", "suppressed"),
        ("c1", "lpad((2000 + range % 40)::varchar, 5, '0')", "cut to 3 characters"),
        ("yob", "1915 + range % 80", "no more than 90 years ago"),
        ("admit_month", "1 + range % 12", "suppressed"),
        ("discharge_date", "45000 + range % 300", "suppressed"),
        ("age", "(range % 99) || ' years'", "capped at 90"),
        ("age", "to_years((range % 99)::int)", "suppressed"),
        ("zcta", "2139 + range % 30", "cut to 3 characters"),
        ("employer", "'Mill ' || range % 3", "suppressed"),
        ("birth_weight", "2500 + range * 3", ""),
        ("discharge_status", "'s' || range % 3", ""),
        ("cigarettes_per_day", "range % 30", ""),
        ("length_of_stay_days", "range % 30", ""),
        ("has_zip", "range % 2 = 0", ""),
    ],
)
def test_hipaa_reaches_dates_ages_and_codes_however_they_are_held(name, values, treated):
    column = decided(f"select {values} as {name} from range(600)", rules=read_pack(find_policy("hipaa")))[name]
    assert (column.treated, column.treatment) == (treated, "withhold" if treated == "suppressed" else "synthesise")
