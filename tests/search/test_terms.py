from collections import Counter
from itertools import product

import pytest
import snowballstemmer

from pi_code_bridge.core.source import Source
from pi_code_bridge.index.bags import Bags, bag_of
from pi_code_bridge.index.terms import stem, terms_in

ROOTS = ["", "f", "def", "getvalid", "testquerysetconstruct", "xyéy"]
SUFFIXES = "er err e at ate ation ize ion ement ent al ful less ous ive abl able ibil ic ogist y ll".split()  # noqa: SIM905
INFLECTIONS = ["", "s", "ed", "ing", "ly", "ity", "ities", "ness", "ism", "or"]


def test_the_shortcuts_give_the_stemmers_own_stems():
    words = ["zz" + "".join(parts) for parts in product(ROOTS, ["", *SUFFIXES], INFLECTIONS)]
    assert list(map(stem, words)) == snowballstemmer.stemmer("english").stemWords(words)


@pytest.mark.parametrize("words", ["word7 absent", " ".join(f"word{n}" for n in range(300))])
def test_a_few_terms_and_many_are_counted_alike(words):
    texts = ["\n".join(f"word{n % size}" for n in range(900)) for size in (5, 200, 400)]
    bags, wanted = Bags([bag_of(Source("a.py", text.encode())) for text in texts]), set(terms_in(words))
    counts = {at: Counter(terms_in(texts[at])) for at in (0, 2)}
    expected = {term: {at: own[term] for at, own in counts.items() if term in own} for term in wanted}
    assert bags.holders(wanted, counts) == {term: found for term, found in expected.items() if found}
