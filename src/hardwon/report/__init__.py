"""The self-contained HTML report."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.report.page import DEFAULT_NAME, Report, ReportResult, write_report
else:
    __getattr__ = lazy_exports(__name__, __file__)
