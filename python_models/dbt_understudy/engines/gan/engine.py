"""The default engine."""

from dbt_understudy.config.settings import Device
from dbt_understudy.datasets.source import Source
from dbt_understudy.engines.gan.settings import GanSettings
from dbt_understudy.engines.interface import Engine, FitContext, Fitted
from dbt_understudy.synthesis.network import Network, Weights
from dbt_understudy.synthesis.spec import GeneratorSpec


class GanEngine(Engine[GanSettings]):
    settings = GanSettings
    description = (
        "A conditional generative adversarial network. It draws each column's rough value given those before it, and a "
        "discriminator chooses among the rows or, in sequences, settles the amounts. It is not differentially private."
    )

    def fit(self, source: Source, settings: GanSettings, context: FitContext) -> Fitted:
        from dbt_understudy.engines.gan.fitting import fit_gan

        return fit_gan(source, settings, context)

    def load_network(self, spec: GeneratorSpec, weights: Weights, *, on_cuda: bool) -> Network:
        from dbt_understudy.engines.gan.network import Gan

        return Gan(spec, weights, on_cuda)

    def uses_cuda(self, device: Device, *, pays_off: bool) -> bool:
        from dbt_understudy.engines.gan.device import uses_cuda

        return uses_cuda(device, pays_off=pays_off)
