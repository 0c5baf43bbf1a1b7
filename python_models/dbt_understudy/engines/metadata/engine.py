"""The `metadata` engine's settings, capabilities and entry points."""

from typing import Literal

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.settings import ModelSettings
from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.interface import Engine, FitContext, Fitted
from dbt_understudy.engines.metadata.fitting import from_declarations
from dbt_understudy.engines.metadata.network import Independent
from dbt_understudy.synthesis.network import Network, Weights
from dbt_understudy.synthesis.spec import GeneratorSpec


class MetadataSettings(ModelSettings):
    capabilities = Capabilities(reads_real_rows=False)
    unsupported = ("order_by", "target", "min_utility")

    engine: Literal["metadata"] = "metadata"


class MetadataEngine(Engine[MetadataSettings]):
    settings = MetadataSettings
    description = "Each column is drawn alone, from its declared range or values. The source was not read."

    def fit(self, source: Source, settings: MetadataSettings, context: FitContext) -> Fitted:
        return from_declarations(source)

    def load_network(self, spec: GeneratorSpec, weights: Weights, *, on_cuda: bool) -> Network:
        return Independent(spec.codecs)
