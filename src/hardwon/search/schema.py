"""How an entry is laid out in the index."""

import json
from typing import NamedTuple

import tantivy

from hardwon.analysis.error_lines import steady
from hardwon.analysis.tokens import terms, tokenize
from hardwon.search.entries import Card, Entry
from hardwon.search.marks import marks_of

# Part of the index's folder name: raise it with any change to what is indexed, and old indexes are left behind.
VERSION = 5
TEXT_FIELDS = ("head", "body", "problem", "remedy", "quoted")
_LONGEST_SIGN = 400


def build_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("marks", tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("number", fast=True)
    for field in TEXT_FIELDS:
        builder.add_text_field(field, stored=True, tokenizer_name="whitespace")
    builder.add_bytes_field("card", stored=True)
    builder.add_bytes_field("passages", stored=True)
    builder.add_bytes_field("signs", stored=True)
    return builder.build()


def _digest_of(entry: Entry) -> str:
    """Names the entry's passages, in the cache of embeddings and, as a number, in the index."""
    import hashlib

    return hashlib.sha256(json.dumps(entry.passages or entry.card.path).encode()).hexdigest()[:15]


class Row(NamedTuple):
    """An entry, all but written. Another process may have prepared it."""

    digest: str
    marks: list[str]
    texts: list[str]
    card: bytes
    passages: bytes
    signs: bytes


def row_of(entry: Entry) -> Row:
    texts = [" ".join(terms(getattr(entry, field))) for field in TEXT_FIELDS]
    signs = [" ".join(tokenize(steady(sign[:_LONGEST_SIGN])).words) for sign in entry.signs]
    stored = (json.dumps(each).encode() for each in (entry.card, entry.passages or [entry.card.title], signs))
    return Row(_digest_of(entry), [*marks_of(entry)], texts, *stored)


def to_document(row: Row, source_mark: str) -> tantivy.Document:
    document = tantivy.Document()
    for mark in (source_mark, f"digest={row.digest}", *row.marks):
        document.add_text("marks", mark)
    document.add_integer("number", int(row.digest, 16))
    for field, text in zip(TEXT_FIELDS, row.texts, strict=True):
        document.add_text(field, text)
    document.add_bytes("card", row.card)
    document.add_bytes("passages", row.passages)
    document.add_bytes("signs", row.signs)
    return document


def card_of(document: tantivy.Document) -> Card:
    return Card(*json.loads(document["card"][0]))


def passages_of(document: tantivy.Document) -> list[str]:
    return list(json.loads(document["passages"][0]))


def signs_of(document: tantivy.Document) -> list[str]:
    return list(json.loads(document["signs"][0]))
