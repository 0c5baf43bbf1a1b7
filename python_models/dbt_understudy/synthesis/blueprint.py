"""Everything about a generator but its weights. It holds no private value."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from dbt_understudy.domain.columns import ColumnPolicy, Record
from dbt_understudy.domain.values import Floats, Ints, Mask
from dbt_understudy.synthesis.codec import Codec
from dbt_understudy.synthesis.identifiers import StandIns
from dbt_understudy.synthesis.links import ANY, Link

MAX_GUIDES = 3


class Attempt(Record):
    """One training run: how much better it fitted seen rows than unseen ones, in nats, and how much is allowed."""

    regularisation: int
    steps: int
    batch: int
    gap: float
    limit: float


class Blueprint(Record):
    columns: list[ColumnPolicy]
    codecs: list[Codec]
    links: list[Link]
    stand_ins: dict[str, StandIns]
    attempts: tuple[Attempt, ...] = ()

    def shown(self, column: ColumnPolicy) -> tuple[pa.Array, bool]:
        """The values that a column can take, and whether they are only a sample of its amounts."""
        codec = self.codecs[self.columns.index(column)]
        return codec.probes()[1], bool(codec.is_span.any())

    def decode(self, modes: Ints, positions: Floats, allowed: Mapping[int, Mask]) -> tuple[Ints, pa.Table]:
        """The values, with every link kept, and the modes that they end in. Each array has a row for each column."""
        guides: dict[int, list[Link]] = {}
        for link in self.links:
            guides.setdefault(link.source, []).append(link)
        located = [
            self._locate(j, modes, positions[j], allowed.get(j), guides.get(j, [])[:MAX_GUIDES])
            for j in range(len(modes))
        ]
        pieces = [piece for piece, _ in located]
        for link in self.links:
            if link.kind == "value":
                answer = link.lookup[pieces[link.source]]
                pieces[link.target] = np.where(answer == ANY, pieces[link.target], answer)

        cells = list(zip(self.codecs, pieces, located, strict=True))
        text = [codec.text(piece, share) for codec, piece, (_, share) in cells]
        return (
            np.stack([codec.piece_mode[piece] for codec, piece, _ in cells]),
            pa.table(text, names=[column.column for column in self.columns]),
        )

    def _locate(
        self, j: int, modes: Ints, positions: Floats, allowed: Mask | None, guides: list[Link]
    ) -> tuple[Ints, Floats]:
        """Where a mode holds many pieces, takes one that fits the condition and the columns that follow from it."""
        codec = self.codecs[j]
        weights = codec.piece_rows if allowed is None else codec.piece_rows * allowed
        if not guides or len(codec.rows) == codec.modes:
            return codec.locate(modes[j], positions, weights)
        case = np.zeros(len(positions), dtype=np.int64)
        for link in guides:
            target = self.codecs[link.target]
            case = case * target.modes + (
                modes[link.target] == target.null_mode if link.kind == "null" else modes[link.target]
            )
        piece, share, order = np.empty_like(case), np.empty(len(case)), np.argsort(case)
        for rows in np.split(order, 1 + np.flatnonzero(np.diff(case[order]))):
            fits = [link.allows(self.codecs[link.target], modes[link.target, rows[0]]) for link in guides]
            piece[rows], share[rows] = codec.locate(modes[j, rows], positions[rows], weights * np.all(fits, axis=0))
        return piece, share
