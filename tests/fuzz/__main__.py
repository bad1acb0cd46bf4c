import functools
import importlib
import re
import sys
import tempfile
from pathlib import Path
from random import Random

import atheris

from tests import fuzz

_TOKEN = re.compile(rb"\w+|.", re.DOTALL)


def mutate(vocabulary, data, most, seed):
    """Half the time by whole tokens, since a changed byte mostly spoils a word and is refused at once."""
    chance, tokens = Random(seed), _TOKEN.findall(data)
    if not tokens or chance.random() < 0.5:
        return atheris.Mutate(data, most)
    start = chance.randrange(len(tokens))
    end = start + chance.randrange(4)
    if chance.random() < 0.1:  # for limits, deep nesting and patterns that backtrack
        tokens[start:end] *= 2 ** chance.randrange(1, 17)
    else:
        tokens[start:end] = chance.choices(vocabulary, k=chance.randrange(3))
    return b"".join(tokens)[:most]


def main():
    name, *flags = sys.argv[1:] or [""]
    if name not in fuzz.HARNESSES:
        sys.exit(f"{fuzz.__doc__}\nThe harnesses: {', '.join(fuzz.HARNESSES)}")
    with atheris.instrument_imports(include=["server"]):
        harness = importlib.import_module(f"tests.fuzz.{name}")
    folder = Path(tempfile.mkdtemp(prefix=f"adjourn-fuzz-{name}-"))
    corpus, words = folder / "corpus", folder / "words"
    corpus.mkdir()
    for number, seed in enumerate(harness.SEEDS):
        (corpus / str(number)).write_bytes(seed)
    # Most of our parsers are regular expressions, in which libFuzzer sees no branches and so finds no words.
    words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in harness.WORDS))
    defaults = [
        "-max_total_time=60",
        "-timeout=20",
        "-max_len=600",
        "-len_control=0",
        f"-dict={words}",
        f"-artifact_prefix={folder}/",
    ]
    inputs = [] if any(not flag.startswith("-") for flag in flags) else [str(corpus)]
    mutator = functools.partial(mutate, [*harness.WORDS, *_TOKEN.findall(b"\n".join(harness.SEEDS))])
    atheris.Setup([sys.argv[0], *defaults, *flags, *inputs], harness.check, custom_mutator=mutator)
    atheris.Fuzz()


main()
