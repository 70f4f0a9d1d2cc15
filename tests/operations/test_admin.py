import pytest

from accounts.models import User


@pytest.fixture
async def operator(async_client, transactional_db):
    user = await User.objects.acreate(email="ops@example.com", is_staff=True, is_superuser=True)
    await async_client.aforce_login(user)
    return async_client


@pytest.mark.usefixtures("demo")
async def test_a_run_is_found_and_read_with_its_trace_and_cost(operator, answered, claude):
    claude.will_call("get_players", names=["<script>x</script>"])
    claude.will_say("Nobody.")
    run = await answered("who is <b>this</b>")
    for search in ("who is", "alice@example.com", str(run.pk)):
        found = await operator.get("/admin/chat/agentrun/", {"q": search, "status__exact": "done"})
        assert str(run.pk) in found.text
    page = (await operator.get(f"/admin/chat/agentrun/{run.pk}/change/")).text
    assert "Round 1: get_players" in page
    assert "<script>x" not in page
    assert (cost := f"${run.microdollars / 1e6:.4f}") in page
    spend = (await operator.get("/admin/accounts/dailyspend/")).text
    assert spend.count(cost) == 2
    assert "Whole site" in spend


def test_the_admin_signs_in_through_allauth(client, alice):
    assert client.get("/admin/login/").url.startswith("/accounts/login/")
    client.force_login(alice)
    assert client.get("/admin/chat/agentrun/", follow=True).status_code == 403
