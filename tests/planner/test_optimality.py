import pytest

from benchmarks.planner.baseline import solve_plainly
from benchmarks.planner.instances import read_problem
from benchmarks.planner.invented import invent
from fpldata.planner.effort import Effort
from fpldata.planner.problem import Ending
from fpldata.planner.search import solve


@pytest.mark.parametrize("seed", range(12))
def test_the_plan_is_worth_what_a_plain_milp_proves_best(seed):
    instance = invent(seed)
    best, complete = solve_plainly(instance, seconds=600)
    plan = solve(read_problem(instance), Effort(work=60, seconds=600))
    assert complete
    assert plan.ending == Ending.PROVEN
    assert plan.value == pytest.approx(best, abs=1e-3)
