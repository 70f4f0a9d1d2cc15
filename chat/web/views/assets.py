from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from chat.web.page.stylesheet import build_stylesheet

YEAR_SECONDS = 365 * 24 * 3600


@require_safe
@gzip_page
@cache_control(public=True, max_age=YEAR_SECONDS, immutable=True)
def styles(request: HttpRequest) -> HttpResponse:
    return HttpResponse(build_stylesheet(), content_type="text/css; charset=utf-8")
