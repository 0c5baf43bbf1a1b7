"""The `dp_gan` engine's settings, capabilities and entry points."""

import logging
from importlib import import_module
from typing import Literal

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.settings import PrivateSettings
from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.dp_gan.network import LogLinear
from dbt_understudy.engines.interface import Engine, FitContext, Fitted
from dbt_understudy.extras import require_extra
from dbt_understudy.synthesis.network import Network, Weights
from dbt_understudy.synthesis.spec import GeneratorSpec


class DpGanSettings(PrivateSettings):
    capabilities = Capabilities(is_differentially_private=True, keeps_private_joins=False, max_columns=150)
    unsupported = ("order_by",)

    engine: Literal["dp_gan"] = "dp_gan"


class DpGanEngine(Engine[DpGanSettings]):
    settings = DpGanSettings
    description = (
        "A conditional generator. It draws each column's rough value given those before it, and was trained with "
        "clipped, noisy gradients."
    )

    def fit(self, source: Source, settings: DpGanSettings, context: FitContext) -> Fitted:
        self.require_installed()
        _import_opacus_quietly()
        from dbt_understudy.engines.dp_gan.fitting import fit_privately

        return fit_privately(source, settings, context)

    def load_network(self, spec: GeneratorSpec, weights: Weights, *, on_cuda: bool) -> Network:
        return LogLinear(spec.codecs, weights)

    def require_installed(self) -> None:
        require_extra("dp", "The `dp_gan` engine")


def _import_opacus_quietly() -> None:
    """Opacus configures the root logger as it loads, unless that has a handler."""
    logging.root.addHandler(placeholder := logging.NullHandler())
    import_module("opacus")
    logging.root.removeHandler(placeholder)
