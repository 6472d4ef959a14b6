import math
from collections import Counter

import pytest

from hardwon.analysis.definitions import defined_in, main_symbols
from hardwon.analysis.logistic import LogisticModel
from hardwon.analysis.rarity import dot, idf, idf_with_prior, tf_weighted, tfidf_vectors
from hardwon.analysis.tokens import content_terms, identifier_parts, plain_words


def test_text_is_split_into_terms_words_and_parts():
    assert content_terms("the flushQueue is stuck") == ["flush", "queue", "stuck", "flushqueu"]
    assert plain_words("Retries_left, café 2") == ["retries", "left", "café", "2"]
    assert identifier_parts("parseHTTPHeader") == identifier_parts("parse_http_header") == ["parse", "http", "header"]


def test_a_rare_term_counts_for_more():
    assert idf(0, 10) == idf(1, 10) > idf(5, 10) > idf(10, 10) > 0


def test_the_prior_knows_common_words_in_an_empty_collection_and_caps_a_large_one():
    assert idf_with_prior("the", 0, 0) < idf_with_prior("error", 0, 0) < idf_with_prior("deadlock", 0, 0)
    assert idf_with_prior("deadlock", 1, 1000) == idf_with_prior("deadlock", 1, 100_000)


def test_repetition_counts_but_never_beyond_the_idf():
    once, often = (tf_weighted({"lock": 2}, Counter(lock=count, other=100)) for count in (1, 50))
    assert 0 < once < often < 2


def test_vectors_give_cosines():
    one, same, other, empty = tfidf_vectors([{"a": 2, "b": 1}, {"a": 2, "b": 1}, {"c": 1}, {}])
    assert (dot(one, same), dot(one, other), dot(one, empty)) == (pytest.approx(1), 0, 0)


def test_a_logistic_model_weighs_features_by_name():
    model = LogisticModel(bias=-1, shared=2)
    assert model.probability({"unused": 9, "shared": 1}) == pytest.approx(1 / (1 + math.exp(-1)))
    assert model.probability({"shared": -1e6}) == 0
    assert repr(model) == "LogisticModel(bias=-1, shared=2)"
    with pytest.raises(KeyError):
        model.probability({"misspelled": 1})


@pytest.mark.parametrize(
    ("path", "code", "names"),
    [
        ("A.java", "class Pool {\n  private int idleCount;\n  public void drainAll(int n) {\n", ["Pool", "drainAll"]),
        (
            "a.ts",
            "  async drainAll(n: number): Promise<void> {\n    const left = 1\n    while (left) {\n",
            ["drainAll"],
        ),
        ("a.c", "int drain_all(struct pool *p)\n{\n", ["drain_all"]),
        (
            "a.py",
            "LIMIT = 3\nclass Pool:\n    size: int\n    def drain(self):\n        self.left = 0\n",
            ["LIMIT", "Pool", "drain"],
        ),
        (
            "a.c",
            "static int drain(void)\nstruct pool *make(int n)\nconst char *name(void)\n",
            ["drain", "make", "name"],
        ),
        ("a.rs", "pub const fn drain() {}\nstatic LIMIT: u8 = max(1);\n", ["drain", "LIMIT"]),
        ("a.go", "func (p *Pool) DrainAll() error {\n\tvar left int\n", ["DrainAll"]),
    ],
)
def test_main_symbols_leave_out_fields_and_local_variables(path, code, names):
    assert main_symbols(path, code) == names


def test_every_definition_comes_with_its_line():
    assert list(defined_in("a.py", "def drain():\n    self.left = 0\n")) == [
        ("drain", "def drain():"),
        ("left", "self.left = 0"),
    ]
