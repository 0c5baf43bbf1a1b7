"""Chunks, the sample of a tall table, and the checks over all its rows. The bounds are made small."""

import subprocess
import sys

import pyarrow as pa
import pytest

from dbt_understudy import Synthesizer, UnderstudyError
from dbt_understudy.audit.full_scan import FullScan
from dbt_understudy.datasets.limits import child_problems, source_problems
from dbt_understudy.pipeline.sampling_job import Job, stream
from dbt_understudy.tabular import memory
from dbt_understudy.tabular.sql import connect, rows_checksum
from dbt_understudy.tabular.values import Counts
from support.sources import decided, relation

TALL = """
select range + 100000 as person_id, 'AB-' || (10000000 + range * 7) || '/x'[1:2 * (range % 3 = 0)::int] as member_code,
    'u' || range || '@a.example' as email, 'dev' || hash(range) % 150 as device_id,
    case when range % 2000 = 7 then 'scarce' when range = 9 then 'one only' else 'usual ' || range % 3 end as kind,
    hash(range, 1) % 1000 as amount
from range(60000)
"""


@pytest.fixture(scope="module")
def fitted():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memory, "_SAMPLE", (0, 3_000, 3_000))
        return Synthesizer(seed=0).fit(relation(TALL))


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(memory, "_CHUNK", (0, 20_000, 20_000))
    monkeypatch.setattr("dbt_understudy.pipeline.sampling_job.MIN_CHUNKS_FOR_WORKERS", 99)


def test_keys_are_unique_across_chunks_and_clear_of_every_real_one(fitted, small_chunks):
    synthetic, real = pa.Table.from_batches(fitted.batches(99_999)), relation(TALL).to_arrow_table()
    for name, distinct in {"person_id": 99_999, "member_code": 99_999, "email": 99_999, "device_id": 250}.items():
        values = set(synthetic[name].to_pylist())
        assert len(values) == pytest.approx(distinct, abs=1 if distinct < 1000 else 0)
        assert not values & set(real[name].to_pylist())


def test_a_class_that_the_sample_would_miss_is_kept_at_its_true_share(fitted):
    kinds = fitted.sample(100_000)["kind"].to_pylist()
    assert 20 < kinds.count("scarce") < 100
    assert "one only" not in kinds


def test_a_chunk_depends_on_nothing_but_the_generator_the_seed_and_its_number(fitted, small_chunks):
    job = Job(fitted._fitted(), 50_000, seed=5)
    assert job.chunk(2).equals(list(stream(job, "auto", print))[2])
    assert not job.chunk(2).equals(Job(job.generator, 50_000, seed=6).chunk(2))


def test_a_private_fit_reads_a_sample_and_counts_everyone(monkeypatch):
    monkeypatch.setattr(memory, "_SAMPLE", (0, 6_000, 6_000))
    fitted = Synthesizer(engine="dp_gan", epsilon=5.0).fit(relation(TALL).project("kind, amount"))
    assert fitted.privacy.rows == pytest.approx(60_000, abs=100)
    assert sum(fitted._fitted().spec.codecs[0].rows) == pytest.approx(6_000, rel=0.1)


@pytest.mark.parametrize("odd", ["inf", "-inf", "nan"])
def test_the_full_scan_finds_a_rare_infinity_and_allows_a_common_one(odd):
    connection, column = connect(), decided("select 1.5::double as x")["x"]
    found = []
    for holders in (3, 50):
        cells = f"select if(range < {holders}, '{odd}'::double, range % 7) as x, range as _understudy_individual"
        real = connection.sql(f"{cells} from range(900)")
        found.append(
            FullScan(real, connection.sql(f"select unnest([3, '{odd}'::double]) as x")).rare_cells([column])["x"]
        )
    assert found == [1, 0]


def test_the_full_scan_finds_one_bad_cell_among_all_the_rows():
    connection, columns = connect(), decided(TALL)
    real = connection.sql(f"select *, hash(person_id) as _understudy_individual from ({TALL})")
    clean = connection.sql(
        "select 'x' || range as email, 'usual 1' as kind, (500 + range % 9)::ubigint as amount from range(9000)"
    )
    bad = clean.union(connection.sql("select ' U5@a.example', 'one only', 1000::ubigint"))

    def counts(rows):
        full_scan = FullScan(real, rows)
        return full_scan.real_cells(columns["email"]), *full_scan.rare_cells(
            [columns["kind"], columns["amount"]]
        ).values()

    assert (counts(clean), counts(bad)) == ((0, 0, 0), (1, 1, 1))
    copied = real.project("email, kind, amount").limit(1)
    assert [FullScan(real, rows).copies(clean.columns) for rows in (clean, clean.union(copied))] == [0, 1]


def test_the_full_scan_finds_a_parent_with_more_rows_than_the_busiest_few():
    connection = connect()
    real = connection.sql(
        "select n as key, n as _understudy_individual, 'training' as _understudy_split "
        "from range(1, 21) as sizes(n), range(n)"
    )
    synthetic = connection.sql(
        "select n as key from range(14, 19) as sizes(n), range(n) union all select null from range(99)"
    )
    assert [FullScan(real, synthetic).busy_groups(("key",), minimum) for minimum in (3, 5)] == [0, 2]


def test_the_checksum_sees_two_rows_trade_a_value():
    sums = {
        rows_checksum(relation(f"from (values {rows})"))
        for rows in ("(1, 2), (3, 4)", "(3, 4), (1, 2)", "(1, 4), (3, 2)")
    }
    assert len(sums) == 2


def test_too_many_labels_and_too_many_rows_to_hold_are_refused(fitted):
    column = decided({"town": ["a", "b"] * 300})["town"]
    assert "over the limit of 1,000,000" in source_problems("here", [column], {"town": Counts(10**8, 10**8, 10**7)})[0]
    assert child_problems("here", 10**9, 20, owners=10**6) == []
    assert "Keep fewer for each" in child_problems("here", 10**9, 20, owners=10**5)[0]
    with pytest.raises(UnderstudyError, match="Use `batches`"):
        fitted.sample(10**8)


def capped(tmp_path, *arguments):
    """Runs the command with a gigabyte of memory to write to, and lists the heavy libraries that it loaded."""
    code = (
        "import atexit, resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30));"
        "atexit.register(lambda: print('loaded', [name for name in ('torch', 'spacy') if name in sys.modules]));"
        "from dbt_understudy.cli.commands import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_help_loads_neither_torch_nor_spacy(tmp_path):
    code, output = capped(tmp_path, "--help")
    assert (code, output.splitlines()[-1]) == (0, "loaded []")


def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    with (tmp_path / "policy.txt").open("wb") as document:
        document.truncate(3 * 2**30)
    (tmp_path / "wide.csv").write_text(",".join(f"c{n}" for n in range(20_000)) + "\n" + ("1," * 19_999 + "1\n") * 300)
    for arguments, limit in (
        (["rules", "policy.txt"], "50 MB"),
        (["init", "new", "--from", "wide.csv"], "limit of 3,000"),
    ):
        code, output = capped(tmp_path, *arguments)
        assert code == 2, output
        assert limit in output
