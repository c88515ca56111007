import pytest
from hypothesis import HealthCheck, settings

import project

project.load()

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def bot(tmp_path, monkeypatch):
    from helpers import Bot

    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    bot = Bot(tmp_path)
    yield bot
    bot.compass.close()
