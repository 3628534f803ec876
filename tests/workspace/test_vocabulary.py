import random

from pi_code_bridge.core.source import Source
from pi_code_bridge.workspace import vocabulary


def test_it_finds_what_reading_every_file_finds(monkeypatch):
    monkeypatch.setattr(vocabulary, "_GROUP_BYTES", 100)
    draw = random.Random(1)

    def text(size):
        return "".join(draw.choices("abc_1 .\né$", k=size)).encode()

    sources = [Source(f"/{number}", text(30)) for number in range(200)]
    vocabulary.learn_words(sources)
    assert sum(source.vocabulary is not None for source in sources) > 190
    for edited in draw.sample(range(200), 20):
        sources[edited] = Source(f"/{edited}", text(30))
    for needle in (text(draw.randint(1, 5)) for _ in range(300)):
        assert vocabulary.holding(sources, needle) == [source for source in sources if needle in source.data]
