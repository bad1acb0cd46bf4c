"""The harnesses in tests/fuzz run without atheris too, which keeps them in step with the parsers."""

import importlib

import pytest

from server.cli.shelves import load_shelves
from tests.fuzz import HARNESSES, commands


@pytest.mark.parametrize("name", [name for name in HARNESSES if name != "commands"])
def test_a_harness_passes_its_own_seeds(name):
    harness = importlib.import_module(f"tests.fuzz.{name}")
    assert harness.SEEDS and harness.WORDS
    for seed in harness.SEEDS:
        harness.check(seed)


async def test_the_harness_for_commands_passes_its_own_seeds(start_local):
    server = await start_local(shelves=load_shelves(None))
    for seed in commands.SEEDS:
        await commands.converse(server.console, seed)
