import pytest

from kgweld import dispatch
from kgweld.dispatch.records.simulation import state_table
from kgweld.grid.events import Events
from kgweld.grid.steering import Simulator


@pytest.fixture(scope="session")
def grid():
    return dispatch.load_grid()


@pytest.fixture(scope="session")
def records(grid):
    return {
        region: dispatch.simulate(grid, 250, region=region, seed=seed)
        for seed, region in enumerate(["west", "east"])
    }


@pytest.fixture(scope="session")
def centres(records):
    return {name: dispatch.build(each) for name, each in records.items()}


@pytest.fixture(scope="session")
def fused(centres):
    return dispatch.fuse(*centres.values())


@pytest.fixture(scope="session")
def simulator(grid):
    return Simulator(grid)


@pytest.fixture(scope="session")
def emergencies(simulator):
    return Events(simulator, 77).emergencies(60)


@pytest.fixture(scope="session")
def states(grid, emergencies):
    return state_table(grid, emergencies.after)
