"""The commands that open the family's page."""

import io
import json
import signal
import threading
from contextlib import closing, suppress
from pathlib import Path

import click

import whose
from whose.interfaces.terminal import chosen_home, knowledge_base, settings, show
from whose.store.folder import Address, Folder

commands = click.Group()


@commands.command()
@click.option("--open", "opens", is_flag=True, help="Show a larger household in the browser, until Ctrl-C.")
def demo(opens: bool) -> None:
    """Show the whole story on a generated household.

    Example: whose demo --open
    """
    from whose.interfaces.demo import served_household, story

    if not opens:
        show(list(story()), "\n".join)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), served_household() as service:
        said = "A generated household is at {link}\nCtrl-C ends it, and nothing is kept."
        show({"url": service.url, "link": service.sign_in_link()}, said.format_map)
        # Another link, as each works once. A browser that runs in the terminal returns only when it is closed.
        threading.Thread(target=_open, args=[service.sign_in_link()], daemon=True).start()
        threading.Event().wait()


@commands.command()
@click.option("--open", "opens", is_flag=True, help="Open it in this computer's browser.")
@click.option("--device", metavar="NAME", help="Grant a token of this name, so that the device stays signed in.")
@click.option("--read-only", is_flag=True, help="With --device: it can look, but change nothing and see no faces.")
def page(opens: bool, device: str | None, read_only: bool) -> None:
    """Give a link that signs a browser in to the page of a running `serve` or `watch`. It works once.

    Example: whose page --device "Ann's phone"
    """
    from whose.adapters.service import Client

    if read_only and not device:
        raise click.UsageError("--read-only is for a token of its own; add --device NAME")
    url, token = _service()
    if device:
        token = whose.Tokens(chosen_home()).grant(device, read_only=read_only)
    try:
        with closing(Client(url, token)) as client:
            invitation = json.loads(
                client.post("/internal/invite", json.dumps({"address": client.url}).encode()).read()
            )
    except whose.WhoseError:
        if device:
            whose.Tokens(chosen_home()).revoke(device)
        raise
    show({name: invitation[name] for name in ("link", "phone_link", "code")}, _as_text)
    if not device and not settings().token:
        click.echo("To stay signed in when the service restarts, add --device NAME.", err=True)
    if opens:
        _open(invitation["link"])


@commands.command()
@click.argument("switch", type=click.Choice(["on", "off"]), required=False)
def keep_pictures(switch: str | None) -> None:
    """Show or set whether small pictures of people and items are kept for the page. Off erases them.

    Example: whose keep-pictures off
    """
    with knowledge_base(create=switch is not None) as kb:
        if switch:
            kb.keep_pictures = switch == "on"
        said = "A few small pictures of each person and item are kept." if kb.keep_pictures else "No pictures are kept."
        show({"keep_pictures": kb.keep_pictures}, lambda _: said)


def _service() -> Address:
    if "://" in (home := chosen_home()):
        return Address(home, settings().token or "")
    if not (address := Folder(Path(home).expanduser().absolute()).address()):
        raise click.ClickException(f"nothing is serving {home}; start `whose serve`, and run this beside it")
    return address


def _as_text(invitation: dict[str, str]) -> str:
    import segno

    lines = [f"On this computer: {invitation['link']}"]
    if link := invitation["phone_link"]:
        segno.make_qr(link).terminal(squares := io.StringIO(), border=2, compact=True)
        lines += [f"On a phone: {link}", squares.getvalue()]
    else:
        lines.append("No phone can reach it. For that, start it as `whose serve --host 0.0.0.0`.")
    return "\n".join([*lines, f"Or type the code {invitation['code']}. It works once, within an hour."])


def _open(link: str) -> None:
    import webbrowser

    if not webbrowser.open(link):
        click.echo("There is no browser to open here; use the link above.", err=True)
