"""A small deep Q-learner, with and without a fused graph's demonstrations and action masks.

python benchmarks/dispatch_agent.py GRAPH
"""

import argparse
from copy import deepcopy

import numpy as np
import torch
from torch.nn import Linear, ReLU, Sequential, functional

from kgweld import dispatch

CHECKS = (2_000, 10_000)  # steps of experience
SEEDS, TESTS, TEST_SEED = 3, 500, 99
BATCH, DISCOUNT, EXPLORATION, REFRESH = 64, 0.9, 0.2, 250
VARIANTS = {"alone": (False, False), "masks": (False, True), "demonstrations": (True, False)}


class Agent:
    """With demonstrations, each update also pushes the dispatcher's action above the others."""

    def __init__(self, graph: str, demonstrated: bool, masked: bool, seed: int) -> None:
        torch.manual_seed(seed)
        self.random, self.demonstrated = np.random.default_rng(seed), demonstrated
        self.env, self.test_env = (
            dispatch.DispatchEnv(graph=graph if masked else None) for _ in "ab"
        )
        sample = np.array([self.env.reset(seed=None if n else seed)[0] for n in range(200)])
        self.mean, self.spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
        shown = dispatch.demonstrations(graph).filter("resolved")
        self.shown_states = self.inputs(shown["state"].to_numpy())
        self.shown_actions = torch.tensor([self.env.actions.index(a) for a in shown["action"]])
        width, actions = len(self.mean), len(self.env.actions)
        self.net = Sequential(Linear(width, 128), ReLU(), Linear(128, actions))
        self.target, self.memory = deepcopy(self.net), []
        self.optimiser = torch.optim.Adam(self.net.parameters(), 1e-3)
        self.state = self.env.reset()[0]

    def inputs(self, states: np.ndarray) -> torch.Tensor:
        return torch.tensor((states - self.mean) / self.spread)

    @torch.no_grad()
    def choose(self, env: dispatch.DispatchEnv, state: np.ndarray, exploration: float) -> int:
        allowed = np.flatnonzero(env.action_masks())
        if self.random.random() < exploration:
            return self.random.choice(allowed)
        return allowed[self.net(self.inputs(state)).numpy()[allowed].argmax()]

    def learn(self) -> None:
        action = self.choose(self.env, self.state, EXPLORATION)
        following, reward, ended, late, _ = self.env.step(action)
        self.memory.append((self.state, action, np.float32(reward), following, ended))
        self.state = self.env.reset()[0] if ended or late else following
        batch = [self.memory[row] for row in self.random.integers(len(self.memory), size=BATCH)]
        states, actions, rewards, nexts, ends = map(np.array, zip(*batch, strict=True))
        later = self.target(self.inputs(nexts)).detach().amax(dim=1) * torch.tensor(~ends)
        values = self.net(self.inputs(states))[range(BATCH), actions]
        loss = functional.smooth_l1_loss(values, torch.tensor(rewards) + DISCOUNT * later)
        if self.demonstrated:
            rows = self.random.integers(len(self.shown_actions), size=BATCH)
            logits = 10 * self.net(self.shown_states[rows])
            loss = loss + 0.1 * functional.cross_entropy(logits, self.shown_actions[rows])
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        if len(self.memory) % REFRESH == 0:
            self.target.load_state_dict(self.net.state_dict())

    def resolved(self) -> float:
        """Of the test emergencies, with no action screened in the solver."""
        count = 0
        for test in range(TESTS):
            state, info = self.test_env.reset(seed=None if test else TEST_SEED)
            ended = late = False
            while not (ended or late):
                state, _, ended, late, info = self.test_env.step(
                    self.choose(self.test_env, state, 0)
                )
            count += info["severity"] == 0
        return count / TESTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    graph = parser.parse_args().graph
    torch.set_num_threads(1)
    for name, options in VARIANTS.items():
        shares = {steps: [] for steps in CHECKS}
        for seed in range(SEEDS):
            agent = Agent(graph, *options, seed)
            for steps in CHECKS:
                while len(agent.memory) < steps:
                    agent.learn()
                shares[steps].append(agent.resolved())
        print(name, shares, flush=True)


if __name__ == "__main__":
    main()
