import pytest
from services import Services

from papernotes.authoring.sources import fetching


@pytest.fixture(autouse=True)
def services(monkeypatch):
    """The clients' clock moves only when they sleep, which takes no time."""
    with Services().running() as services:
        services.add_arxiv("1901.00010", "Fast\n  Kites")
        for name, address in services.environment.items():
            monkeypatch.setenv(name, address)
        monkeypatch.setattr(fetching, "sleep", services.pauses.append)
        monkeypatch.setattr(fetching, "monotonic", lambda: sum(services.pauses))
        yield services
