"""Tall tables: a whole build and an unchanged rebuild, and sampling on one core, on all, and on Spark.

python benchmarks/scale.py [ROWS ...] [related] [sampling]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from common import judge, print_table

from dbt_understudy import Synthesizer
from dbt_understudy.pipeline.spark import session_for
from dbt_understudy.tabular.sql import connect, rows_fingerprint

PROGRAMS = Path(sys.executable).parent
# Made-up customers: two identifiers, eight labels, two dates and eight numbers, most of them related.
TABLE = """
with draws as (select range as n, {draws} from range({rows}))
select
    n + 1 as customer_id, 'user' || n || '@mail.example' as email,
    (18 + 62 * u0)::int as age, ['f', 'm'][1 + (u1 < 0.5)::int] as sex, 'region ' || (u2 * u2 * 40)::int as region,
    'town ' || (u2 * u2 * 40)::int || '-' || (u3 * 20)::int as town, ['a', 'b', 'c',
    'd'][1 + ((u0 + u4) * 1.499)::int] as plan,
    case when u5 < 0.00002 then 'scarce' else ['web', 'shop', 'phone'][1 + (u5 * 2)::int] end as channel,
    u6 < u0 / 3 as has_left, ['low', 'mid', 'top'][1 + ((u7 + u4) * 0.999)::int] as tier,
    'product ' || (u8 ** 3 * 200)::int as favourite,
    date '2015-01-01' + (u9 * 3000)::int as joined, case when has_left then joined + (u10 * 400)::int end as left_on,
    round(exp(9 + u0 + u4 + u11), 2) as income, round(income * u12 / 20, 2) as spend, round(spend * 0.2, 2) as vat,
    (u13 * u13 * 60)::int as orders, case when u14 < 0.7 then round(u14 * income, 2) end as balance,
    round(300 + 250 * (u4 + u15)) as score, round(u15 * u13 * 90, 1) as minutes
from draws
"""
# Their orders: up to 39 each, about ten on average, more and dearer for the better off.
ORDERS = """
select
    row_number() over () as order_id, customer_id, joined + (n * 20 + hash(customer_id, n) % 20)::int as ordered_on,
    if(hash(customer_id, n, 1) % 3 = 0, favourite, 'product ' || hash(customer_id, n, 2) % 200) as product,
    1 + hash(customer_id, n, 3) % 4 as items, round(items * income * (50 + hash(customer_id, n,
    4) % 100) / 1e5, 2) as amount,
    round(amount * 0.2, 2) as vat, ['card', 'cash', 'invoice'][1 + (hash(customer_id, n, 5) % 3)::int] as paid_by,
    hash(customer_id, n, 6) % 20 = 0 as is_returned
from (select *, unnest(range((orders // 2 + (tier = 'top')::int * 9)::int)) as n from 'customers.parquet')
"""


def watched(*command: object, cwd: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and the peak in GB of all its processes together."""
    start, before, peak = time.perf_counter(), os.times(), 0
    process = subprocess.Popen([str(part) for part in command], cwd=cwd, stdout=sys.stderr)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [root := psutil.Process(process.pid), *root.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    if process.returncode:
        sys.exit("The build failed.")
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]), peak / 1e9


def write_customers(rows: int, folder: Path) -> Path:
    draws = ", ".join(f"hash(range * 16 + {n}) / 2 ** 64 as u{n}" for n in range(16))
    connect().execute(f"copy ({TABLE.format(rows=rows, draws=draws)}) to '{folder}/customers.parquet'")
    return folder / "customers.parquet"


def build(rows: int, folder: Path, *, has_orders: bool = False) -> list[str]:
    write_customers(rows, folder)
    if has_orders:
        connect().execute(f"set file_search_path = '{folder}'; copy ({ORDERS}) to '{folder}/orders.parquet'")
    files = sorted(folder.glob("*.parquet"))
    synthetic = watched(PROGRAMS / "understudy", "init", "project", "--from", *files, cwd=folder)
    first = watched(PROGRAMS / "dbt", "build", cwd=folder / "project")
    nodes = json.loads((folder / "project/target/run_results.json").read_text())["results"]
    steps = (
        f"{n['unique_id'].rpartition('_')[2]} {n['execution_time']:.0f}"
        for n in nodes
        if n["execution_time"] > first[0] / 30
    )
    again = watched(PROGRAMS / "dbt", "build", cwd=folder / "project")
    start = time.perf_counter()
    tables = [connect().read_parquet(str(file)) for file in files]
    for table in tables:
        rows_fingerprint(table)
    figures = [
        f"{synthetic[0]:.0f}",
        f"{first[0]:.0f}",
        f"{first[1]:.0f}",
        f"{first[2]:.1f}",
        f"{again[0]:.0f}",
        f"{time.perf_counter() - start:.0f}",
    ]
    return [" and ".join(f"{len(table):,}" for table in tables), *figures, ", ".join(steps)]


def sampling() -> None:
    synthesizer, rows, cores = Synthesizer(seed=0).fit(judge().load("adult")[0]), 4_000_000, os.sched_getaffinity(0)
    synthesizer.sample(10)
    results = []
    for used in ({min(cores)}, cores):
        os.sched_setaffinity(0, used)
        start = time.perf_counter()
        rate = sum(map(len, synthesizer.batches(rows))) / (time.perf_counter() - start)
        results.append([f"{len(used)} of this machine's cores", f"{rows / rate:.0f}", f"{rate:,.0f}"])
    start, session = time.perf_counter(), session_for("local-cluster[2,1,1024]")
    for size in (500_000, 500_000, rows):
        synthesizer.to_spark(size, session).write.format("noop").mode("overwrite").save()
        seconds, start = time.perf_counter() - start, time.perf_counter()
        results.append([f"Spark, two executors, {size:,} rows", f"{seconds:.0f}", f"{size / seconds:,.0f}"])
    print_table(["Sampling adult", "Seconds", "Rows a second"], results)


if __name__ == "__main__":
    chosen, built = sys.argv[1:] or ["1000000", "10000000", "related", "sampling"], []
    for size in filter(str.isdecimal, chosen):
        with tempfile.TemporaryDirectory() as scratch:
            built.append(build(int(size), Path(scratch)))
    if "related" in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            built.append(build(1_000_000, Path(scratch), has_orders=True))
    print_table(
        ["Rows", "`init`, s", "Build, s", "CPU, s", "Peak, GB", "Rebuild, s", "One fingerprint, s", "Longest steps, s"],
        built,
    )
    if "sampling" in chosen:
        sampling()
