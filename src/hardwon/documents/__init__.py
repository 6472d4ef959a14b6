"""The files that hold knowledge: lessons, drafts, the glossary, the catalog, decisions and proposals.

They are read leniently, written strictly, and edited by replacing only the lines in question. Nothing here writes to
the repository. The main modules, in the order in which a lesson is read:

- `usual_places`, `survey` and `discovery` find the files, and `lessons` loads them.
- `document` is a parsed file: `frontmatter` and the `markdown` outline. `fields` is the one table of a lesson's fields.
- `lesson` gives one lesson's parts. `splitting` cuts a file of many into `entries`.
- `status` says whether it still holds, and `remedy` quotes its current fix.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.documents.dialects import Dialect
    from hardwon.documents.discovery import entry_places, has_places, is_entry_file, lesson_folders
    from hardwon.documents.document import Document
    from hardwon.documents.draft import Draft, Score, as_draft
    from hardwon.documents.draft_file import parse_draft
    from hardwon.documents.fields import DRAFT_FIELDS, FIELDS, SECTION_KEYS, Field, field_of
    from hardwon.documents.findings import Finding, fails
    from hardwon.documents.glossary import NOTE_HEADINGS, Concept, Glossary, read_glossary
    from hardwon.documents.layout import dialect_of
    from hardwon.documents.lesson import Lesson
    from hardwon.documents.lessons import Lessons
    from hardwon.documents.likely_places import places_to_pin, where_to_look
    from hardwon.documents.locations import GLOSSARY, catalog_path, glossary_path, uses_specture
    from hardwon.documents.markdown import code_block, code_span, contained, escape, plain, without_fences
    from hardwon.documents.proposal import fingerprint, id_of
    from hardwon.documents.slug import slug_of_path
    from hardwon.documents.summary import problem_of
    from hardwon.documents.usual_places import is_markdown
    from hardwon.documents.yaml_text import dump_yaml
else:
    __getattr__ = lazy_exports(__name__, __file__)
