"""The report: one self-contained HTML page of the lessons, their drift and guards, and the fixes that lack a lesson."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.report.page import DEFAULT_NAME, ReportResult, write_report
else:
    __getattr__ = lazy_exports(__name__, __file__)
