"""The `gan` engine's settings and capabilities."""

from typing import Annotated, Literal

from pydantic import Field

from dbt_understudy.config.capabilities import Capabilities
from dbt_understudy.config.settings import ModelSettings

MAX_REGULARISATION = 2


class GanSettings(ModelSettings):
    capabilities = Capabilities()

    engine: Literal["gan"] = "gan"
    regularisation: Annotated[int, Field(ge=0, le=MAX_REGULARISATION, strict=True)] = 0

    @property
    def training(self) -> dict[str, object]:
        return super().training | {"regularisation": self.regularisation}

    @property
    def retraining(self) -> tuple[object, ...]:
        return (self.regularisation,)
