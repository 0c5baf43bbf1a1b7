"""Publishes bare rows, for tests of how `release/` is switched."""

from dbt_understudy.release.parquet import DATA, Marks, write_parquet
from dbt_understudy.release.publish import publishing
from dbt_understudy.storage.layout import Layout
from dbt_understudy.tabular.sql import column_types, connect


def publish_rows(root, **queries):
    def writer(rows):
        return lambda folder: write_parquet(rows, folder / DATA, Marks(types=column_types(rows), release="0"))

    with publishing(Layout(root)) as publish:
        publish({model: writer(connect().sql(query)) for model, query in queries.items()})
