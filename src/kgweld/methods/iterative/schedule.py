"""The phases of the loop, and when each gives way to the next."""

from dataclasses import dataclass
from enum import Enum, auto

from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side


class Phase(Enum):
    WARM_UP = auto()  # with some seeds withheld, to adapt the scorer to
    FINISH = auto()  # with every seed
    CLOSING = auto()  # reopens every entity, so that each link has met its rivals
    DONE = auto()


ROUNDS = dict(zip(Phase, (*PARAMETERS.rounds, (1, 1)), strict=False))


@dataclass(frozen=True)
class Schedule:
    phase: Phase
    round: int = 0  # within the phase
    done: int = 0  # rounds in all

    def after(self, before: float, now: float) -> Schedule:
        """What follows a round that took the total belief from `before` to `now`."""
        fewest, most = ROUNDS[self.phase]
        is_changing = abs(now - before) > PARAMETERS.steady * before + 0.5
        if now > (1 + PARAMETERS.spreading) * before and self.done < PARAMETERS.most_rounds:
            most += self.round
        if self.round + 1 < (most if is_changing else fewest):
            return Schedule(self.phase, self.round + 1, self.done + 1)
        return Schedule(Phase(self.phase.value + 1), 0, self.done + 1)

    def seekers(self) -> list[Side]:
        """The graphs whose entities search in this round."""
        is_two_way = self.done < PARAMETERS.two_way_rounds or self.phase == Phase.CLOSING
        return list(Side) if is_two_way else [list(Side)[self.done % 2]]

    def expected(self) -> int:
        """The fewest rounds that the whole run can still take."""
        later = sum(rounds[0] for phase, rounds in ROUNDS.items() if phase.value > self.phase.value)
        return self.done + max(ROUNDS.get(self.phase, (0, 0))[0] - self.round, 0) + later
