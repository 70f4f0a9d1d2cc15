from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.http import SignedInRequest
from chat.search import search
from chat.web.forms import SearchForm


@require_safe
@login_required
@never_cache
def find(request: SignedInRequest) -> HttpResponse:
    form, results = SearchForm(request.GET), None
    if form.is_valid() and (text := form.cleaned_data["q"]):
        results = search(request.user, text, form.cleaned_data["before"])
    return render(request, "chat/search.html", {"form": form, "results": results})
