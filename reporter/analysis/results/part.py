"""What all parts of the results share."""

import math
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict

Real = Annotated[float, BeforeValidator(lambda value: math.nan if value is None else value)]
"""A number that is stored as null if it is not finite, and then reads back as NaN."""
Scores = dict[str, float | None]
"""By metric; `None` where one is undefined."""
Cell = float | str | None
"""A value from the table."""


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="null")
