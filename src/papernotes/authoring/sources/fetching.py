"""One request, with a time-out and a few retries."""

from importlib.metadata import version
from time import sleep

import httpx

from papernotes.common.problems import RefusalError

ATTEMPTS = 3
TIME_OUT_SECONDS = 15.0
PAUSE_SECONDS = 3.0
"""What arXiv asks for between requests."""
_LONGEST_PAUSE_SECONDS = 30


def fetch(service: str, url: str, accept: str) -> httpx.Response:
    """Any answer but one that asks us to try again."""
    headers = {"Accept": accept, "User-Agent": f"papernotes/{version('papernotes')}"}
    for attempt in range(1, ATTEMPTS + 1):
        pause = PAUSE_SECONDS * attempt
        try:
            response = httpx.get(url, headers=headers, timeout=TIME_OUT_SECONDS, follow_redirects=True)
        except httpx.TimeoutException:
            failure = f"{service} didn't answer within {TIME_OUT_SECONDS:g} seconds; try again later"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fix = "you may be offline, and a title needs no network"
            raise RefusalError(f"error: can't reach {service} ({error}); {fix}") from None
        else:
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS and not response.is_server_error:
                return response
            asked = response.headers.get("Retry-After", "")
            pause = max(pause, int(asked)) if asked.isdecimal() else pause
            trouble = "is unavailable" if response.is_server_error else "is rate-limiting requests"
            when = f"in {asked} seconds" if asked.isdecimal() else "in a few minutes"
            failure = f"{service} {trouble} (status {response.status_code}); try again {when}"
        if attempt == ATTEMPTS or pause > _LONGEST_PAUSE_SECONDS:
            break
        sleep(pause)
    raise RefusalError(f"error: {failure}")


def unreadable_answer(service: str, response: httpx.Response) -> RefusalError:
    return RefusalError(f"error: {service} sent an answer that is not a paper's record (status {response.status_code})")
