"""The base of every record that is parsed or stored."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Parsed once, frozen, and closed to unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")
