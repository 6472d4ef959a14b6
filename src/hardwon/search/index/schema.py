"""How a record is laid out in the index."""

import json
from typing import NamedTuple

import tantivy

from hardwon.analysis.error_lines import steady
from hardwon.analysis.tokens import terms, tokenize
from hardwon.search.index.facets import facets_of
from hardwon.search.index.records import Record

# Part of the index's folder name: raise it with any change to what is indexed, and old indexes are left behind.
VERSION = 9
TEXT_FIELDS = ("head", "body", "problem", "remedy", "quoted")
_MAX_SYMPTOM_CHARS = 400


def build_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("facets", tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("number", fast=True)
    for field in TEXT_FIELDS:
        builder.add_text_field(field, stored=True, tokenizer_name="whitespace")
    builder.add_bytes_field("card", stored=True)
    builder.add_bytes_field("passages", stored=True)
    builder.add_bytes_field("symptoms", stored=True)
    return builder.build()


def _digest_of(record: Record) -> str:
    """The key of the record's passages in the cache of embeddings. The index keeps it as a number."""
    import hashlib

    return hashlib.sha256(json.dumps(record.passages or record.card.path).encode()).hexdigest()[:15]


class PreparedRecord(NamedTuple):
    """A tokenised record in plain types, so that a worker process can make it."""

    digest: str
    facets: list[str]
    texts: list[str]
    card: bytes
    passages: bytes
    symptoms: bytes


def prepare(record: Record) -> PreparedRecord:
    """Every record passes through here, so this is where hidden text and credentials are taken out."""
    from hardwon.analysis.hidden import safe_text, visible_text

    title, fix = (safe_text(visible_text(text)) for text in (record.card.title, record.card.fix))
    card = record.card._replace(title=title, fix=fix)
    texts = [" ".join(terms(visible_text(getattr(record, field)))) for field in TEXT_FIELDS]
    symptoms = [" ".join(tokenize(steady(symptom[:_MAX_SYMPTOM_CHARS])).words) for symptom in record.symptoms]
    stored = (json.dumps(each).encode() for each in (card, record.passages or [title], symptoms))
    return PreparedRecord(_digest_of(record), [*facets_of(record)], texts, *stored)


def to_document(prepared: PreparedRecord, source_facet: str) -> tantivy.Document:
    document = tantivy.Document()
    for facet in (source_facet, f"digest={prepared.digest}", *prepared.facets):
        document.add_text("facets", facet)
    document.add_integer("number", int(prepared.digest, 16))
    for field, text in zip(TEXT_FIELDS, prepared.texts, strict=True):
        document.add_text(field, text)
    document.add_bytes("card", prepared.card)
    document.add_bytes("passages", prepared.passages)
    document.add_bytes("symptoms", prepared.symptoms)
    return document
