import json
import random
import runpy
import subprocess
import sys
import time

import highspy
import numpy as np
import pytest
from msgspec.structs import replace

from fpldata.planner.problem import Constraint, Quota, SolveStatus
from fpldata.planner.solver.candidates import CandidateArrays, prune_dominated
from fpldata.planner.solver.model import MilpModel
from fpldata.planner.solver.search import OutOfTime, solve
from fpldata.planner.solver.work_budget import WorkBudget
from tests.needs import shared_path
from tests.planner.baseline import solve_plainly
from tests.planner.hard import hard_problem
from tests.planner.instances import read_problem
from tests.planner.invented import invent, player

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", range(12))
def test_the_plan_is_worth_what_a_plain_milp_proves_best(seed):
    instance = invent(seed)
    plain = solve_plainly(instance, seconds=600)
    plan = solve(read_problem(instance), WorkBudget(work=60, seconds=600))
    assert plain.complete
    assert plan.ending == SolveStatus.PROVEN
    assert plan.value == pytest.approx(plain.value, abs=1e-3)


def test_the_same_work_gives_the_same_plan_however_slow_the_machine():
    def dawdle():
        time.sleep(0.001)
        return False

    quick = solve(hard_problem(), WorkBudget(work=0.3, seconds=600))
    assert quick.ending == SolveStatus.WORK_LIMIT
    assert solve(hard_problem(), WorkBudget(work=0.3, seconds=600, is_unwanted=dawdle)) == quick


@pytest.mark.parametrize("seed", range(3))
def test_dropping_dominated_players_loses_nothing(seed, monkeypatch):
    problem = crowded(seed)
    plan = solve(problem, WorkBudget(work=60, seconds=600))
    assert len(prune_dominated(problem)) < 0.8 * len(problem.candidates)
    monkeypatch.setattr(
        "fpldata.planner.solver.search.prune_dominated", lambda problem: problem.candidates
    )
    assert solve(problem, WorkBudget(work=60, seconds=600)).value == pytest.approx(
        plan.value, abs=1e-3
    )


def crowded(seed):
    instance, dice = invent(seed), random.Random(seed)
    more = [player(dice, i, 1 + i % 4, i % 19, instance["horizon"]) for i in range(100, 500)]
    for each in more[::2]:
        each["points"] = [0.0] * instance["horizon"]
    return read_problem(instance | {"players": instance["players"] + more})


def test_the_command_writes_a_plan_that_the_outside_checker_values_at_the_best_known(tmp_path):
    path = shared_path("planner/fh_h3.json")
    instance = json.loads(path.read_text())
    subprocess.run(
        [sys.executable, "-m", "benchmarks.planner", path, "--out", tmp_path], check=True
    )
    written = json.loads((tmp_path / "fh_h3.json").read_text())
    plan_value = runpy.run_path(str(shared_path("tools/check_plan.py")))["plan_value"]
    assert plan_value(instance, written["plan"]) == pytest.approx(instance["best_known"]["value"])
    assert written["seconds"] > 0


def test_a_search_that_is_unwanted_from_the_start_does_nothing():
    budget = WorkBudget(work=60, is_unwanted=lambda: True)
    with pytest.raises(OutOfTime):
        solve(hard_problem(), budget)
    assert budget.done == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_under_constraints_the_search_matches_highs_own_mip_on_the_same_model(seed):
    problem = replace(read_problem(invent(seed)), chips=())
    kept, banned, *others = problem.selling_tenths
    problem = problem.with_constraints(
        Constraint(own_ids=(kept,), avoid_ids=(banned,), max_moves=3),
        Constraint(quotas=(Quota(ids=tuple(others), most=len(others) - 1),)),
    )
    model = MilpModel(problem, CandidateArrays(problem, problem.candidates), {})
    plan = solve(problem, WorkBudget(work=60, seconds=600))
    assert (plan and plan.value) == pytest.approx(solve_with_highs(model.program), abs=1e-3)


def solve_with_highs(program):
    """The oracle for pricing and the beam, which both know the model's structure."""
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(program.cost), len(program.row_lower)
    lp.sense_, lp.offset_, lp.col_cost_ = highspy.ObjSense.kMaximize, program.offset, program.cost
    lp.col_lower_, lp.col_upper_ = program.lower, program.upper
    lp.row_lower_, lp.row_upper_ = program.row_lower, program.row_upper
    lp.a_matrix_.start_ = np.searchsorted(program.entry_columns, range(lp.num_col_ + 1))
    lp.a_matrix_.index_, lp.a_matrix_.value_ = program.entry_rows, program.entry_values
    lp.integrality_ = [highspy.HighsVarType(int(whole)) for whole in program.integer]
    highs = highspy.Highs()
    highs.silent()
    highs.setOptionValue("mip_rel_gap", 0)
    highs.passModel(lp)
    highs.run()
    infeasible = highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible
    return None if infeasible else highs.getObjectiveValue()
