"""schemathesis sends every operation what its schema allows, and what it does not."""

import httpx
import hypothesis
import pytest
import schemathesis
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from accounts.tokens import issue_token
from tests.plugins.forecast import projected

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_no_request_is_a_server_error_or_gets_an_undocumented_reply(
    site, solver, alice, demo, publish
):
    publish(projected("demo")[0])
    headers = {"Authorization": f"Bearer {issue_token(alice, 'Test')}"}
    schema = schemathesis.openapi.from_dict(httpx.get(f"{site}/api/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    assert {"/api/chat", "/api/tools/get_players"} <= {operation.path for operation in operations}
    for operation in operations:
        for mode in schemathesis.GenerationMode:
            fuzz(operation.as_strategy(generation_mode=mode), site, headers)


def fuzz(cases, site, headers):
    @hypothesis.given(cases)
    @hypothesis.settings(
        max_examples=10,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    def send(case):
        case.call_and_validate(base_url=site, headers=headers, checks=CHECKS)

    send()
