"""Prometheus figures on the data. Read from Postgres, they are the same from every process."""

from collections.abc import Iterator

from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from fpldata.models import Refresh
from fpldata.store.database import stored_stamp


class RefreshCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        # Failed refreshes are never cleared away, so their count never falls.
        failures = Refresh.objects.filter(status=Refresh.Status.FAILED).count()
        yield CounterMetricFamily("fpl_refresh_failures", "Refreshes that failed.", failures)
        if stamp := stored_stamp():
            age_seconds = (timezone.now() - stamp.fetched_at).total_seconds()
            yield GaugeMetricFamily("fpl_data_age_seconds", "Since FPL last answered.", age_seconds)
