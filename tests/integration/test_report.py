"""`report.html`, as a browser sees it."""

import json
import os
import shutil
import subprocess
from datetime import UTC, datetime

import pyarrow as pa
import pypdfium2
import pytest
import yaml
from bs4 import BeautifulSoup

from dbt_understudy.audit.result import AuditResult
from dbt_understudy.engines.registry import parse_settings
from dbt_understudy.report.page import Stamp, render
from support.people import PRIVATE, RARE_DIAGNOSIS, people
from support.project import PRIVATE_SCHEMA, Project, needs_quoted_names

PUBLIC, OWNERS = "release/synthetic_people/report.html", ".understudy/reports/people.html"
HOSTILE = "</svg></td><img src=x onerror=alert(1)><script>alert('\"')</script>"


def browse(page, tmp_path, *options):
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    command = [
        chromium,
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        f"--user-data-dir={tmp_path / 'browser'}",
        *quiet,
    ]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    return subprocess.run(
        [*command, *options, page.as_uri()], capture_output=True, text=True, check=True, timeout=120
    ).stdout


def words(page):
    return " ".join(page.body.get_text(" ").split())


def test_the_page_opens_with_the_verdict_and_prints(released, tmp_path):
    page = BeautifulSoup(browse(released.root / PUBLIC, tmp_path, "--dump-dom"), "lxml")
    assert words(page).startswith("synthetic_people Released. All 20 checks passed.")
    for phrase in ("Purpose", "Preprocessing", "Parameters", "Not fit for", "Article 9", "Duties for people"):
        assert phrase in words(page)
    assert not [word for word in ("anonymous", "compliant", "nan", "None%") if word in words(page).split()]
    assert len(page.select(".risks svg")) >= 8
    assert [figure.b.text for figure in page.select(".plots figure")] == [
        "diagnosis",
        "age",
        "region",
        "income",
        "pension",
        "joined",
    ]
    assert not page.select("script, link, img, [src]")
    assert all(page.find(id=dependency["href"].removeprefix("#")) for dependency in page.select("a"))

    browse(released.root / PUBLIC, tmp_path, f"--print-to-pdf={tmp_path / 'report.pdf'}")
    printed = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(tmp_path / "report.pdf")]
    assert len(printed) < 10
    assert "Released. All 20" in printed[0]
    assert "Signature" in printed[-1]


def test_only_the_private_page_has_real_points(project):
    public, private = (BeautifulSoup(project.read(name), "lxml") for name in (PUBLIC, OWNERS))
    for dots in ("real-points", "real-embedded", "synthetic-embedded"):
        assert [bool(page.find(id=dots)) for page in (public, private)] == [False, True]
    assert public.find(id="synthetic-points")
    assert not [word for word in PRIVATE if word in project.read(PUBLIC)]

    [(details,)] = project.sql(f"select details from {PRIVATE_SCHEMA}.people__audit where details is not null")
    plot_data = json.loads(details)["plot_data"]
    shares = [share for plot in plot_data["distributions"] for share in plot["real"] if share is not None]
    assert all(share * 200 == pytest.approx(round(share * 200)) and share >= 0.01 for share in shares)
    assert (plot_data["overlay"]["real"], plot_data["overlay"]["embedded"]) == ([], None)


def test_a_blocked_build_points_to_a_private_page_that_says_what_to_change(blocked):
    assert OWNERS in blocked.read("blocked_build.txt")
    text = words(BeautifulSoup(blocked.read(OWNERS), "lxml"))
    for phrase in (
        "Do not share it",
        "Blocked. These rows were not released.",
        "What to change",
        "raise regularisation",
    ):
        assert phrase in text
    assert "Released. All 20" in blocked.read(PUBLIC)
    assert RARE_DIAGNOSIS not in blocked.read(PUBLIC)


@needs_quoted_names
def test_hostile_names_labels_and_policy_text_stay_text(tmp_path):
    table = people(700).to_pandas().rename(columns={"age": f"age {HOSTILE}"})
    table["region"] = table["region"].replace({"north": HOSTILE, "south": "no", "east": "{{ 7 * 7 }}"})
    project = Project.existing(tmp_path / "clinic", pa.Table.from_pandas(table))
    rules = [
        {
            "id": HOSTILE,
            "location": HOSTILE,
            "summary": f"Rule {HOSTILE}",
            "categories": ["health"],
            "sensitivity": "high",
        },
        {"id": "duty", "location": "2", "summary": f"Duty {HOSTILE}", "duty": HOSTILE},
    ]
    project.write("policy_rules/own.yml", yaml.safe_dump({"format": 1, "rules": rules}))
    project.replace("models/schema.yml", "The clinic's own number.", json.dumps(f"Described {HOSTILE}"))
    project.configure(
        {"purpose": f"Purpose {HOSTILE}", "target": "region"},
        region={"sensitivity": "low", "reason": f"Reason {HOSTILE}"},
    )
    for command in ("init", "sync"):
        project.understudy(command).ok()
    project.dbt("build").ok()
    project.understudy("verify release/synthetic_people").ok()
    for name in (PUBLIC, OWNERS):
        page = BeautifulSoup(browse(project.root / name, tmp_path, "--dump-dom"), "lxml")
        assert not page.select("script, img")
        assert all(
            f"{kind} {HOSTILE}" in words(page) for kind in ("age", "Rule", "Duty", "Described", "Purpose", "Reason")
        )
        assert "{{ 7 * 7 }}" in words(page)
    [region] = [
        c
        for c in yaml.safe_load(project.read("release/synthetic_people/datacontract.yaml"))["schema"][0]["properties"]
        if c["name"] == "region"
    ]
    assert set(region["quality"][0]["arguments"]["validValues"]) == {HOSTILE, "no", "west", "{{ 7 * 7 }}"}


def test_the_page_of_the_widest_table_is_under_5_mb(project):
    last, receipt = json.loads(project.read(".understudy/audits/people.json")), project.receipt()
    [(details,)] = project.sql(f"select details from {PRIVATE_SCHEMA}.people__audit where details is not null")
    names = [f"{'a_long_column_name_' * 3}{number}" for number in range(3_000)]
    income = [finding for finding in last["findings"] if finding["column"] == "income"]
    columns = [receipt["columns"][4] | {"column": name, "basis": f"meta sets role: {'why ' * 25}"} for name in names]
    result = AuditResult(
        **{name: receipt[name] for name in ("rows", "rows_fingerprint")},
        **{
            "model": "people",
            **{"constraints": [], "references": [], "relatives": [], "parents": {}, "privacy": None},
            "description": "",
            "settings": parse_settings({}, "people"),
            "policy": "",
            "documents": [],
            "rules": {},
        },
        descriptions=dict.fromkeys(names, "word " * 400),
        columns=receipt["columns"] + columns,
        findings=last["findings"] + [finding | {"column": name} for name in names for finding in income],
        plot_data=json.loads(details)["plot_data"],
    )
    page = render(result, Stamp(datetime.now(UTC), {}, "wide"))
    assert len(page.encode()) < 5_000_000
    assert all(name in page for name in names[::100])


def test_every_mark_in_a_plot_has_a_colour(released):
    page = BeautifulSoup(released.read(OWNERS), "html.parser")
    used = {name for mark in page.select("rect[class], span.key") for name in mark["class"]}
    assert {"real", "synthetic"} <= used
    assert [name for name in used if f".{name}" not in page.style.string] == []
