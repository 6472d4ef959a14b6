"""Setting an agent up, and what it then hears and can ask."""

import json

from stage import Stage

CLIENT = """
    import sys, anyio, mcp, os

    async def main():
        server = mcp.StdioServerParameters(command="hardwon", args=["mcp"], env=dict(os.environ))
        async with mcp.Client(server) as client:
            print("tools:", *(tool.name for tool in (await client.list_tools()).tools))
            answer = await client.call_tool("recall", {"text": sys.argv[1], "limit": 1})
            for hit in answer.structured_content["hits"]:
                print(f"\\n{hit['title']}\\n{hit['path']}\\n{hit['fix']}")

    anyio.run(main)
"""


def play(stage: Stage) -> None:
    stage.heading("One command sets an agent up")
    stage.run("hardwon init --agent claude")

    stage.say("A command of the agent's fails. Its host tells the hook, and the agent hears this unasked.")
    event = {
        "session_id": "demo",
        "cwd": str(stage.root),
        "hook_event_name": "PostToolUseFailure",
        "tool_name": "Bash",
        "tool_input": {"command": "python -m shop.export"},
        "error": "Exit code 1\nsqlite3.OperationalError: database is locked",
    }
    stage.write("../failure.json", json.dumps(event))
    stage.write("../context.py", 'import json\nprint(json.loads(input())["hookSpecificOutput"]["additionalContext"])')
    stage.run("hardwon hook < ../failure.json | python ../context.py")

    stage.say("The agent can also ask, over MCP.")
    stage.write("../mcp_client.py", CLIENT)
    stage.run('python ../mcp_client.py "webhook signature check fails"')

    stage.say("Removal takes out exactly what was added.")
    stage.run("hardwon init --remove && git status --short")
