"""Whether holds can reach the phone, and who else can answer them."""

from collections.abc import Iterator, Mapping

from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review.doctor.result import Result, State


def examine(home: Home, env: Mapping[str, str]) -> Iterator[Result]:
    """It names no topic, since an agent may run the doctor."""
    try:
        settings = user_settings(home).ntfy
    except AmygdalaError:  # broken settings have their own line
        return
    if not settings:
        return
    from amygdala_core.away.ntfy import Ntfy, NtfyError
    from amygdala_core.away.phone import OPEN_TO_ALL

    server = Ntfy(settings, env.get(settings.key_variable, "").strip())
    if settings.key_variable and not server.token:
        yield Result("ntfy", State.PROBLEM, f"{settings.key_variable} is not set.", "Set it where the agent starts.")
        return
    try:
        next(server.answers(follow=False), None)
        if not server.takes_answers():
            cure = "Give everyone write-only access to the topic whose name ends in -answers."
            yield Result("ntfy", State.PROBLEM, "The server would refuse a button's answer.", cure)
        elif server.open_to_all():
            cure = "Restrict the topic on the server, or at least give it a long random name."
            yield Result("ntfy", State.NOTE, f"The topic is open to all. {OPEN_TO_ALL}", cure)
        else:
            yield Result("ntfy", State.OK, f"{settings.url} takes answers, and the topic needs a login.")
    except NtfyError as error:
        yield Result("ntfy", State.PROBLEM, f"Answers cannot arrive: {error}.", f"Check [ntfy] in {home.settings}.")
