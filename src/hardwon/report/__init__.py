"""The self-contained HTML report."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.report.write import DEFAULT_NAME, Report, write_report
else:
    __getattr__ = lazy_exports(__name__, __file__)
