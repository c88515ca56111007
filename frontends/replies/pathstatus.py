"""The replies that say how the plugin is doing: its status, and the check of its database."""

from ...operations.maintenance.recovery import check
from ...operations.pathstatus import Status, status
from ...support.records import Viewer
from ..arguments import Arguments
from ..request import Request
from ..text.formatting import Words


def run(request: Request, args: Arguments) -> list[str]:
    viewer = request.viewer_for(args)
    found, warnings, facts = health(request, viewer)
    hints = request.hints(viewer, not found.totals.rows) if found.totals else []
    return [request.voice.say("status"), *(f"⚠ {text}" for text in warnings), *facts, *hints]


def run_check(request: Request, args: Arguments) -> list[str]:
    compass = request.compass
    return [request.voice.say(check(compass.store, compass.log, args.has("repair")))]


def health(request: Request, viewer: Viewer) -> tuple[Status, list[str], list[str]]:
    """The status, with its warnings and its other facts as sentences."""
    say, settings = request.voice.say, request.compass.settings
    found = status(request.compass, viewer)
    capture = say("on" if settings.capture_enabled else "off")
    sweeping = say("on" if settings.sweep_enabled else "off")
    facts: list[str] = [
        say("status_switches", capture=capture, threshold=settings.min_importance, sweep=sweeping),
        say("status_words_on" if settings.remember_words else "status_words_off"),
        say("status_database", file=request.compass.store.file),
    ]
    if totals := found.totals:
        facts.append(say("status_rows", rows=totals.rows, **totals._asdict()))
        if totals.roles and not request.voice.on_page:  # the page has its own names for roles
            name = request.voice.value if request.voice.detailed else str
            roles = Words(", ".join(f"{name(role)} {n}" for role, n in totals.roles.items()))
            facts.append(say("status_roles", roles=roles))
        last = found.last_sweep
        facts.append(say("status_last_sweep", at=last.at) if last else say("status_never_swept"))
    if request.next_sweep:
        facts.append(say("status_next_sweep", at=request.next_sweep))
    return found, [request.voice.error(w) for w in (*found.warnings, *request.host_warnings)], facts
