"""The embedded Redis. It saves nothing: Postgres holds the truth."""

from redis import Redis, RedisError

from fplchat.local.programs import Package, programs_folder
from fplchat.local.server import Server

PACKAGE = Package("redis-server", ("redis-server",), range(7, 100), 8, "REDIS_URL")


class EmbeddedRedis(Server):
    name = "Redis"

    def launch(self) -> None:
        self.spawn(
            [
                programs_folder(PACKAGE, run_as={}) / "redis-server",
                *("--port", "0"),
                *("--unixsocket", self.home.socket_folder / "redis.sock"),
                *("--unixsocketperm", "700"),
                *("--dir", self.home.private),
                *("--save", ""),
            ],
            env={"LC_ALL": "C"},
        )

    def answers(self) -> bool:
        try:
            with Redis.from_url(self.home.redis_url) as client:
                return bool(client.ping())
        except RedisError:
            return False
