from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from fpldata.forecast.backtest import shipped_grades
from fpldata.forecast.metrics import by_season
from fpldata.forecast.tracking import stored_grades
from fpldata.replay.results import load_results
from fpldata.simulation.calibration import shipped_calibration


@require_safe
@login_required
@never_cache
def show(request: HttpRequest) -> HttpResponse:
    context = {
        "live": by_season(stored_grades()),
        "backtest": by_season(shipped_grades()),
        "replays": load_results(),
        "calibration": shipped_calibration(),
    }
    return render(request, "chat/record.html", context)
