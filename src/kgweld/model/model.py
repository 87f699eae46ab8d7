"""All that a run learns, as one small value that holds none of the graphs' entities."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from kgweld.core.settings import Side
from kgweld.features.text.words import WordHabits
from kgweld.features.values.field_pairs import FieldPair
from kgweld.features.values.learning import ValueHabits
from kgweld.model.prior import Prior
from kgweld.model.scorer import Scorer


@dataclass(frozen=True)
class Model:
    scorer: Scorer
    prior: Prior
    words: tuple[WordHabits, WordHabits] = (WordHabits(), WordHabits())
    values: ValueHabits = field(default_factory=ValueHabits)

    def to_json(self) -> str:
        return json.dumps({**vars(self), "scorer": self.scorer.as_json()}, default=asdict)

    @classmethod
    def from_json(cls, text: str) -> Model:
        saved = json.loads(text, object_hook=lambda row: {k: _frozen(v) for k, v in row.items()})
        prior, values = saved["prior"], saved["values"]
        left, right = (WordHabits(**habits) for habits in saved["words"])
        return cls(
            Scorer.from_json(saved["scorer"]),
            Prior(**prior | {"many": prior["many"] and Side(prior["many"])}),
            (left, right),
            ValueHabits(**values | {"pairs": tuple(FieldPair(**each) for each in values["pairs"])}),
        )


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
