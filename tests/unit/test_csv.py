"""Files as people save them give the same table as a clean one, or a message that names the cause."""

import datetime

import duckdb
import pytest

from dbt_understudy import UnderstudyError
from dbt_understudy.ingest import csv_file
from dbt_understudy.ingest.tables import read_tables

CLEAN = 'zip,name,amount,day,ok\n00123,Ann,1234.5,2024-03-25,true\n90210,"Bo, Jr",,2024-01-02,false\n'
ROWS = [
    ("00123", "Ann", 1234.5, datetime.date(2024, 3, 25), True),
    ("90210", "Bo, Jr", None, datetime.date(2024, 1, 2), False),
]


def read(tmp_path, text):
    file = tmp_path / "t [1].csv"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    for _, rows in read_tables(file):
        return rows.columns, rows.fetchall()


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"Bo{mark}", "Bo,")


VARIANTS = {
    "clean": CLEAN,
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "decimal comma": separated(";").replace("1234.5", "1.234,5"),
    "thousands": CLEAN.replace("1234.5", '"$1,234.50"'),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": "Members\nExported today\n\n" + CLEAN,
    "padded title": "Members,,,,\n,,,,\n" + CLEAN,
    "title and semicolons": "Members, by district\n" + separated(";"),
    "empty rows": CLEAN.replace("true\n", "true\n\n,,,,\n") + ",,,,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "padding": CLEAN.replace(",Ann,", ", Ann ,").replace("name", " name "),
    "repeated header": CLEAN.replace("true\n", "true\nzip,name,amount,day,ok\n"),
    "totals and a note": CLEAN + "Total,,1234.5,,\n\nSource: our register\n",
    "spaced thousands": CLEAN.replace("1234.5", "1\u00a0234.5"),
    "spreadsheet error": CLEAN.replace(",,", ",#DIV/0!,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "letter case": CLEAN.replace("true", "TRUE").replace("false", "False"),
    "day first": CLEAN.replace("2024-03-25", "25/03/2024").replace("2024-01-02", "2/1/2024"),
    "month first": CLEAN.replace("2024-03-25", "3/25/24").replace("2024-01-02", "1/2/24"),
    "month names": CLEAN.replace("2024-03-25", "25-Mar-2024").replace("2024-01-02", "2 January 2024"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_same_table(tmp_path, variant):
    assert read(tmp_path, VARIANTS[variant]) == (["zip", "name", "amount", "day", "ok"], ROWS)


@pytest.mark.parametrize(
    "value", ["007", "+254700123456", "12345678901234567890123", "NA", "1.2.3", '5" pipe', "37:10"]
)
def test_codes_stay_text(tmp_path, value):
    assert read(tmp_path, f"code,n\n{value},1\n")[1] == [(value, 1)]


AMOUNTS = "amount,n\n" + "".join(f"{n}.5,1\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the table is empty"),
        ("\n\n", "the table is empty"),
        ("day,n\n01/02/2024,1\n03/04/2024,2\n", 'column "day": its dates could be day first or month first'),
        ("day,n\n2024-02-30,1\n", "do not exist"),
        ("amount;n\n1,234;1\n", "groups thousands or starts decimals"),
        ("Secretname,31,4.5\nBo,32,5.5\n", "looks like data"),
        ("Secretname,K1,L1,s@b.org\nBo,K2,L2,b@b.org\n", "looks like data"),
        ("Secretname,K1,L1,M1,north,31\nBo,K2,L2,M2,north,32\n", "looks like data"),
        ("a,A\n1,2\n", "two columns are named"),
        ("a,b,c\n1,2,3\n4,Secretname,5,6\n", "column 4 has no name, but data row 2"),
        (AMOUNTS + "about 7.5,1\n", "data row 41 holds words"),
        (AMOUNTS + "Secretname,1\n", "data row 41 holds words"),
        ("name,n\nSecretname é,1\n".encode("latin-1"), "not UTF-8"),
        ('name,n\nAl,1\n"Secretname,2\nBo,3\n', "a quote that is never closed"),
    ],
)
def test_a_message_names_the_cause_and_no_value(tmp_path, text, message):
    with pytest.raises(UnderstudyError, match=message) as error:
        read(tmp_path, text)
    assert "Secretname" not in str(error.value)


def test_reading_stops_at_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_file, "MAX_CELLS", 20)
    with pytest.raises(UnderstudyError, match="over the limit of 20 cells"):
        read(tmp_path, AMOUNTS)


def test_a_database_with_no_tables(tmp_path):
    duckdb.connect(tmp_path / "empty.duckdb").close()
    with pytest.raises(UnderstudyError, match="has no tables"):
        list(read_tables(tmp_path / "empty.duckdb"))
