"""A recommendation, and how it reads."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Precedent:
    """How often one centre took an action in like states, and how often that ended well."""

    centre: str
    count: int
    success: float  # the share of these episodes that were resolved
    episodes: list[str]  # a few examples

    def __str__(self) -> str:
        return (
            f"{self.centre}: {self.count} times, {self.success:.0%} resolved "
            f"(episodes {', '.join(self.episodes)})"
        )


@dataclass(frozen=True)
class Option:
    """A candidate for the first action."""

    action: str
    verified: bool  # the solver has tried it, and it makes nothing worse
    severity: float | None  # after it; None if it was not tried or has no solution
    precedents: list[Precedent]


@dataclass(frozen=True)
class Limit:
    """An indicator's allowed range, and its value before and after acting."""

    indicator: str
    low: float | None
    high: float | None
    before: float
    after: float | None  # None without a model

    def __str__(self) -> str:
        allowed = [
            f"{word} {n:g}" for word, n in (("from", self.low), ("to", self.high)) if n is not None
        ]
        after = "" if self.after is None else f" -> {self.after:.4g}"
        return f"{self.indicator} {self.before:.4g}{after} (allowed {' '.join(allowed)})"


@dataclass(frozen=True)
class Step:
    """One action of a recommended path, with the reasons for it."""

    action: str
    rules: dict[str, str]  # each group that the state is in, with the rule that matched
    precedents: list[Precedent]  # none if the action comes from sensitivities alone
    limits: list[Limit]  # those broken before or after it


@dataclass(frozen=True)
class Recommendation:
    """The advice for one state: ranked first actions, and a path towards the goal."""

    goal: str  # "secure", or a group
    verified: bool  # the solver has checked each step, and none makes things worse
    resolved: bool  # the goal is reached, already or in the solver
    familiar: bool  # false for a state unlike any record
    limits: list[Limit]  # broken now or at the end of the path
    options: list[Option]  # for the first step, the best first
    path: list[Step]
    power_flows: int

    def __str__(self) -> str:
        lines = [self._verdict()]
        if not self.familiar:
            lines.append("This state is unlike any record: precedents may not apply to it.")
        lines += [f"  {limit}" for limit in self.limits]
        for number, step in enumerate(self.path, 1):
            lines += ["", f"{number}. {step.action}"]
            lines += [f"   Rule       {group}: {rule}" for group, rule in step.rules.items()]
            lines += [f"   Precedent  {each}" for each in step.precedents] or ["   No precedent"]
            lines += [f"   Limit      {limit}" for limit in step.limits]
        if self.options:
            lines += ["", "First actions, ranked:", *map(self._option, self.options)]
        return "\n".join(lines)

    def _verdict(self) -> str:
        goal = "a secure state" if self.goal == "secure" else f"the group {self.goal}"
        if not self.path:
            return f"This is {goal} already." if self.resolved else f"No path to {goal} was found."
        if not self.verified:
            return (
                f"UNVERIFIED: a path towards {goal}, from precedent alone. Give --case to check it."
            )
        if self.resolved:
            return f"Verified: this path reaches {goal} in the model."
        return f"NOT RESOLVED: these steps help in the model, but do not reach {goal}."

    def _option(self, option: Option) -> str:
        verdict = "rejected: it makes things worse" if self.power_flows else "unverified"
        verdict = f"verified, severity {option.severity:.3f}" if option.verified else verdict
        count = sum(precedent.count for precedent in option.precedents)
        return f"  {option.action}  ({verdict}; precedents: {count})"
