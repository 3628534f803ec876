import pytest

from pi_code_bridge.core.source import Source
from pi_code_bridge.syntax.names import is_legal_name, occurrences, word_at
from pi_code_bridge.workspace.languages import LANGUAGES


@pytest.mark.parametrize(
    ("path", "name", "marked"),
    [
        ("a.py", "x", "«x» x1 _x éx xé $«x» «x»-y “«x»”"),
        ("a.py", "größe", "\ufeff«größe» größer"),
        ("a.js", "x", "$x x$ this.#«x» `${«x»}`"),
        ("a.js", "$x", "«$x» $$x"),
        ("a.css", "row", ".«row» .row-wide .top-row"),
        ("a.rb", "empty", "«empty» empty? empty! «empty»!=1"),
        ("a.rb", "empty?", "«empty?» empty is_empty? «empty?»()"),
        ("a.php", "items", "$«items» $this->«items»"),
        ("a.hs", "go", "«go» go'"),
        ("a.txt", "x", "«x» xx"),
        ("a.py", "", "x"),
    ],
)
def test_occurrences_are_whole_words(path, name, marked):
    source = Source(path, marked.replace("«", "").replace("»", "").encode())
    text = source.data
    for start, end in reversed(occurrences(source, name)):
        text = text[:start] + "«".encode() + text[start:end] + "»".encode() + text[end:]
    assert text.decode() == marked


def test_a_latin_1_letter_is_part_of_a_word():
    assert occurrences(Source("a.py", b"caf\xe9 caf \xabcaf\xbb"), "caf") == [(5, 8), (10, 13)]


@pytest.mark.parametrize(
    ("path", "marked", "word"),
    [
        ("a.py", "a.grö|ße(1)", "größe"),
        ("a.py", "a.|b", "b"),
        ("a.py", "ab|", "ab"),
        ("a.py", "a |+ b", None),
        ("a.py", "1|23", None),
        ("a.js", "$|el.x", "$el"),
        ("a.rb", "a.em|pty?x", "empty?"),
        ("a.css", ".top-r|ow {", "top-row"),
    ],
)
def test_word_at(path, marked, word):
    source = Source(path, marked.replace("|", "").encode())
    span = word_at(source, marked.encode().index(b"|"))
    assert (span and source.text(span)) == word


@pytest.mark.parametrize(
    ("language", "legal", "illegal"),
    [
        ("python", ["größe", "_x", "match"], ["", "1a", "a b", "class", "a-b", "$x", "a\n"]),
        ("typescript", ["$x", "type"], ["delete", "a.b"]),
        ("ruby", ["empty?", "save!"], ["?", "a?b", "end"]),
        ("css", ["top-row"], ["a b"]),
    ],
)
def test_legal_names(language, legal, illegal):
    assert [name for name in legal + illegal if is_legal_name(LANGUAGES[language], name)] == legal
