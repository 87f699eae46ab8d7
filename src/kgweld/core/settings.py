"""What a user can choose about an alignment or a benchmark."""

import os
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from kgweld.core.errors import InputError


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Method(StrEnum):
    FAST = "fast"
    IPEA = "ipea"


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @property
    def other(self) -> Side:
        return Side.RIGHT if self == Side.LEFT else Side.LEFT


class ViewWeighting(StrEnum):
    CO_ATTENTION = "co-attention"
    SUM = "sum"


class Choice(StrEnum):
    PROGRAMME = "programme"
    DEFERRED_ACCEPTANCE = "deferred-acceptance"
    INDEPENDENT = "independent"


@dataclass(frozen=True)
class Ipea:
    """The settings of the paper's method. Pass one as `method`."""

    relations: bool = True  # without them, the encoder is a plain GAT
    width: int = 192  # of each layer
    steps: int = 20  # of training, in each iteration
    dropout: float = 0.2
    l1: float = 0.0
    l2: float = 0.0
    fusion: ViewWeighting = ViewWeighting.CO_ATTENTION
    choice: Choice = Choice.PROGRAMME
    k: int = 20  # the candidates of each entity that take part in the choice
    iterations: int = 3

    def __post_init__(self) -> None:
        check_member("fusion", self.fusion, ViewWeighting)
        check_member("choice", self.choice, Choice)
        for name, (least, most) in _IPEA_RANGES.items():
            value, kind = getattr(self, name), type(least)
            if not (isinstance(value, kind | int) and least <= value <= most):
                number = "a whole number" if kind is int else "a number"
                raise InputError(
                    f"{name} cannot be {value!r}", f"Give {number} from {least} to {most}."
                )

    @classmethod
    def dat_style(cls) -> Ipea:
        return cls(choice=Choice.INDEPENDENT)

    @classmethod
    def cea_style(cls) -> Ipea:
        return cls(fusion=ViewWeighting.SUM, choice=Choice.DEFERRED_ACCEPTANCE)


_IPEA_RANGES: dict[str, tuple[float, float]] = {
    "width": (1, 2048),
    "steps": (0, 10_000),
    "dropout": (0.0, 0.9),
    "l1": (0.0, 100.0),
    "l2": (0.0, 100.0),
    "k": (1, 1000),
    "iterations": (1, 100),
}


@dataclass(frozen=True)
class Settings:
    threshold: float = 0.5
    same_ids: bool = True
    threads: int = field(default_factory=available_cores)
    method: Method = Method.FAST
    device: Device = Device.CPU
    ipea: Ipea | None = None
    many: Side | None = None  # the side of which several entities may link to the same one
    pin: tuple[tuple[str, str], ...] = ()
    ignore: tuple[str, ...] = ()
    only: tuple[str, ...] = ()  # the classes whose links are wanted
    encoder: str | None = None  # its name

    @classmethod
    def of(cls, method: str | Ipea, device: str, **others: Any) -> Settings:
        """From arguments as users give them. None stands for the default."""
        ipea = method if isinstance(method, Ipea) else None
        chosen = Method.IPEA if ipea else check_member("method", method, Method)
        return cls(
            method=chosen,
            device=check_member("device", device, Device),
            ipea=ipea or (Ipea() if chosen == Method.IPEA else None),
            **{name: value for name, value in others.items() if value is not None},
        )

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(
                f"The threshold {self.threshold} is no probability", "Give one from 0 to 1."
            )
        if self.threads < 1:
            raise InputError(f"There cannot be {self.threads} threads", "Give 1 or more.")
        if self.many is not None:
            check_member("side", self.many, Side)
        for option in ("many", "pin", "encoder"):
            if self.method == Method.IPEA and getattr(self, option):
                raise InputError(
                    f"The method ipea does not take --{option}", "Use the default method."
                )
        if self.method == Method.FAST and self.device != Device.CPU:
            raise InputError(
                "The default method runs on the CPU", "Add --method ipea, or leave out --device."
            )


def check_member[Member: StrEnum](name: str, value: Any, kind: type[Member]) -> Member:
    if value not in list(kind):
        raise InputError(f"There is no {name} {value!r}", f"Give one of: {', '.join(kind)}.")
    return kind(value)


class Setting(StrEnum):
    """Who is a candidate in a benchmark."""

    OPEN = "open"  # every entity, as for a user
    CLOSED = "closed"  # only the test entities, as in the papers


class BenchmarkEvidence(StrEnum):
    """What a benchmark may use beside the structure."""

    STRUCTURE = "structure"
    NAMES = "names"
    TRANSLATED = "translated"
    ATTRIBUTES = "attributes"  # translated names, and the names of attributes


class Region(StrEnum):
    """Whose outages a simulated centre sees. The halves are the grid's spectral bisection."""

    ALL = "all"
    WEST = "west"
    EAST = "east"


class Tree(StrEnum):
    """How the states of a dispatch graph are grouped."""

    LIMIT = "limit"  # first by the worst violated limit
    PLAIN = "plain"  # only by the action taken, as in the paper's case study
