from itertools import product

import snowballstemmer

from pi_code_bridge.index.terms import stem

ROOTS = ["", "f", "def", "getvalid", "testquerysetconstruct", "xyéy"]
SUFFIXES = "er err e at ate ation ize ion ement ent al ful less ous ive abl able ibil ic ogist y ll".split()  # noqa: SIM905
INFLECTIONS = ["", "s", "ed", "ing", "ly", "ity", "ities", "ness", "ism", "or"]


def test_the_shortcuts_give_the_stemmers_own_stems():
    words = ["zz" + "".join(parts) for parts in product(ROOTS, ["", *SUFFIXES], INFLECTIONS)]
    assert list(map(stem, words)) == snowballstemmer.stemmer("english").stemWords(words)
