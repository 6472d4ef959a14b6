"""How an entry is laid out in the index."""

import json

import tantivy

from hardwon.search.entries import Card, Entry
from hardwon.search.marks import marks_of
from hardwon.search.tokens import tokenize

# Part of the index's folder name: raise it with any change to what is indexed, and old indexes are left behind.
VERSION = 2
TEXT_FIELDS = ("head", "body", "problem", "remedy", "quoted")


def build_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("marks", tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("number", fast=True)
    for field in TEXT_FIELDS:
        builder.add_text_field(field, stored=True, tokenizer_name="whitespace")
    builder.add_bytes_field("card", stored=True)
    builder.add_bytes_field("passages", stored=True)
    return builder.build()


def digest_of(entry: Entry) -> str:
    """Names the entry's passages, in the cache of embeddings and, as a number, in the index."""
    import hashlib

    return hashlib.sha256(json.dumps(entry.passages or entry.card.path).encode()).hexdigest()[:15]


def to_document(entry: Entry, source_mark: str) -> tantivy.Document:
    document = tantivy.Document()
    digest = digest_of(entry)
    for mark in (source_mark, f"digest={digest}", *marks_of(entry)):
        document.add_text("marks", mark)
    document.add_integer("number", int(digest, 16))
    for field in TEXT_FIELDS:
        words, wholes = tokenize(getattr(entry, field))
        document.add_text(field, " ".join(words + wholes))
    document.add_bytes("card", json.dumps(entry.card).encode())
    document.add_bytes("passages", json.dumps(entry.passages or [entry.card.title]).encode())
    return document


def card_of(document: tantivy.Document) -> Card:
    return Card(*json.loads(document["card"][0]))


def passages_of(document: tantivy.Document) -> list[str]:
    return list(json.loads(document["passages"][0]))
