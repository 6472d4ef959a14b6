"""Every tool, with what it may do. One that can write is never also the way to read, so hosts can allow the readers.

A tool's heavy imports wait until it is called: hosts give a server only a few seconds to list its tools.
"""

from hardwon.agents.mcp import feedback, knowledge_tools, lesson_tools, mining_tools, review_tools
from hardwon.agents.mcp.tool import Tool

TOOLS = (
    Tool(lesson_tools.recall, "Recall lessons"),
    Tool(lesson_tools.show, "Read a lesson"),
    Tool(review_tools.review, "Review a change"),
    Tool(review_tools.brief, "Read the rules for some files"),
    Tool(feedback.feedback, "Give feedback on a lesson", "adds", idempotent=False),
    Tool(lesson_tools.capture, "Capture a lesson", "rewrites", idempotent=False),
    Tool(lesson_tools.check, "Check the lessons"),
    Tool(lesson_tools.repair, "Repair lessons' frontmatter", "rewrites"),
    Tool(lesson_tools.guard, "Run the guards"),
    Tool(lesson_tools.refresh, "Review lessons against the code"),
    Tool(lesson_tools.apply_refresh, "Update, merge, replace or delete lessons", "rewrites"),
    Tool(knowledge_tools.concepts, "Read the glossary"),
    Tool(knowledge_tools.edit_concept, "Edit the glossary", "rewrites"),
    Tool(knowledge_tools.catalog, "Catalog docs", "rewrites"),
    Tool(knowledge_tools.audit, "Audit the catalog", "rewrites", idempotent=False),
    Tool(knowledge_tools.stats, "Count lessons and builds"),
    Tool(knowledge_tools.report, "Write the report", "rewrites"),
    Tool(mining_tools.candidates, "Find fixes with no lesson"),
    Tool(mining_tools.collect, "Collect learnings from handoffs"),
    Tool(mining_tools.prefill, "Start a draft"),
    Tool(mining_tools.propose, "File proposals", "adds"),
    Tool(mining_tools.proposals, "Read proposals"),
)
