"""Every tool, with what it may do. One that can write is never also the way to read, so hosts can allow the readers.

Each imports its machinery when it is called: hosts give a server only a few seconds to list its tools.
"""

from hardwon.agents.mcp import auditing, capturing, checking, glossary, learning, recalling, refreshing
from hardwon.agents.mcp.tool import Tool

TOOLS = (
    Tool(recalling.recall, "Recall lessons"),
    Tool(recalling.show, "Read a lesson"),
    Tool(capturing.capture, "Capture a lesson", "rewrites", idempotent=False),
    Tool(checking.check, "Check the lessons"),
    Tool(checking.repair, "Repair lessons' frontmatter", "rewrites"),
    Tool(checking.guard, "Run the guards"),
    Tool(refreshing.refresh, "Review lessons against the code"),
    Tool(refreshing.apply_refresh, "Update, merge, replace or delete lessons", "rewrites"),
    Tool(glossary.concepts, "Read the glossary"),
    Tool(glossary.edit_concept, "Edit the glossary", "rewrites"),
    Tool(auditing.catalog, "Catalog docs", "rewrites"),
    Tool(auditing.audit, "Audit the catalog", "rewrites", idempotent=False),
    Tool(auditing.stats, "Count lessons and builds"),
    Tool(auditing.report, "Write the report", "rewrites"),
    Tool(learning.candidates, "Find fixes with no lesson"),
    Tool(learning.collect, "Collect learnings from handoffs"),
    Tool(learning.prefill, "Start a draft"),
    Tool(learning.propose, "File proposals", "adds"),
    Tool(learning.proposals, "Read proposals"),
)
