"""The commands that take English."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

import whose
from whose.interfaces import display
from whose.interfaces.terminal import (
    FILE,
    knowledge_base,
    request_option,
    settings,
    shared_knowledge_base,
    show,
    speaker_option,
)

commands = click.Group()

_listen = click.option("--listen", is_flag=True, help="Take the words from the microphone.")
_speak = click.option("--speak", is_flag=True, help="Say the reply aloud.")


@commands.command()
@click.argument("text", nargs=-1)
@speaker_option
@click.option("--at", metavar="TIME", help="When it is said, if not now.")
@click.option("--image", type=FILE, help="A photo that the sentence is about.")
@click.option("--audio", type=FILE, help="Take the words from a sound file.")
@_listen
@_speak
@request_option
@click.option("--lasts", metavar="LENGTH", help="How long its goals wait for a claim or a report, if not 10m.")
def ask(text: tuple[str, ...], audio: str | None, listen: bool, speak: bool, **details: Any) -> None:
    """Give the robot a command, ask it a question, tell it something, or answer it.

    Example: whose ask "take my cup" --as ann
    """
    if [bool(text), bool(audio), listen].count(True) != 1:
        raise click.UsageError("give one of a sentence, --audio FILE and --listen")
    with knowledge_base() as kb:
        reply = kb.ask(" ".join(text) if text else _heard(kb, audio), **details)
    _give(reply, speak)


@commands.command()
@speaker_option
@_listen
@_speak
def chat(speaker: str | None, listen: bool, speak: bool) -> None:
    """Talk with the robot, a sentence a line, until Ctrl-D or Ctrl-C. Begin a line with @NAME to change speaker.

    Example: whose chat --as ann
    """
    with suppress(KeyboardInterrupt), shared_knowledge_base() as kb:
        for sentence in _spoken(kb) if listen else _typed():
            if change := re.fullmatch(r"@(\S+) (.+)", sentence):
                speaker, sentence = change.groups()
            try:
                reply = kb.ask(sentence, speaker=speaker)
            except whose.InputError as error:
                reply = whose.Reply("unsupported", f"{str(error).capitalize()}.")
            _give(reply, speak)


@commands.command()
def parse() -> None:
    """Print the steps of each sentence on standard input, as JSON. Needs no knowledge base.

    Example: echo "take my cup" | whose parse
    """
    for line in sys.stdin.buffer:
        show(whose.parse(line.decode("utf-8-sig", "replace")), json.dumps)


def _typed() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        if not (line := sys.stdin.buffer.readline()):
            return
        if sentence := line.decode("utf-8-sig", "replace").strip():
            yield sentence


def _spoken(kb: whose.KnowledgeBase) -> Iterator[str]:
    while True:
        if sentence := _heard(kb, None):
            yield sentence


def _heard(kb: whose.KnowledgeBase, audio: str | None) -> str:
    sentence = kb.hear(audio)
    click.echo(f"Heard: {sentence or '(nothing)'}", err=True)
    return sentence


def _give(reply: whose.Reply, aloud: bool) -> None:
    show(reply, display.reply)
    if aloud:
        whose.speak(reply.say, models=settings().models)
