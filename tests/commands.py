"""The command line in this process, which spares the start of another."""

import json
import signal

from click.testing import CliRunner

from whose.interfaces.cli import main


def command(*arguments, input=""):
    handler = signal.getsignal(signal.SIGTERM)
    try:
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False, prog_name="whose")
    finally:
        signal.signal(signal.SIGTERM, handler)


def command_json(*arguments, **options):
    done = command(*arguments, "--json", **options)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)
