// Written by `hardwon init`. It passes opencode's events to `hardwon hook`, and adds the answer to what the model reads.
// opencode 1 calls `server`, and opencode 2 calls `setup`. Where hardwon is not installed, it does nothing.
import { execFile } from "node:child_process";

const TOOLS = new Set(["bash", "shell", "edit", "multiedit", "write", "patch", "apply_patch"]);

function connect(cwd, parentOf, show = () => {}) {
  const started = new Set();
  const conversations = new Map();

  // A subagent has a session of its own, but works in its parent's conversation.
  async function conversationOf(session) {
    if (!conversations.has(session)) {
      const parent = await parentOf(session).catch(() => {});
      conversations.set(session, parent ? await conversationOf(parent) : session);
    }
    return conversations.get(session);
  }

  async function send(hook_event_name, session, fields = {}) {
    const session_id = await conversationOf(session);
    const event = { host: "opencode", hook_event_name, session_id, agent_id: session === session_id ? "" : session, cwd };
    return new Promise((resolve) => {
      const child = execFile("hardwon", ["hook"], { cwd, timeout: 10_000, windowsHide: true }, (_, printed) => {
        try {
          const { context = "", headline } = JSON.parse(printed);
          resolve(context);
          if (headline) show(headline);
        } catch {
          resolve("");
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ ...event, ...fields }));
    });
  }

  return {
    async prompt(session, prompt) {
      const greeting = started.has(session) ? "" : await send("SessionStart", session);
      started.add(session);
      return [greeting, await send("UserPromptSubmit", session, { prompt })].filter(Boolean).join("\n\n");
    },
    async beforeTool(session, tool_name, tool_input) {
      if (/\bgit\b.*\bcommit\b/.test(tool_input?.command)) await send("PreToolUse", session, { tool_name, tool_input });
    },
    async afterTool(session, tool_use_id, tool_name, tool_input, tool_response) {
      return TOOLS.has(tool_name) ? send("PostToolUse", session, { tool_use_id, tool_name, tool_input, tool_response }) : "";
    },
    compaction: (session) => send("PreCompact", session),
    stop: (session) => send("Stop", session),
  };
}

function textOf(parts) {
  return parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n");
}

async function server({ client, directory }) {
  const parentOf = async (id) => (await client.session.get({ path: { id } })).data?.parentID;
  const show = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  const hook = connect(directory, parentOf, show);
  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const text = await hook.prompt(sessionID, textOf(parts));
      const id = `${parts.at(-1)?.id}-hardwon`; // parts are sorted by id
      if (text && parts.length) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": ({ sessionID, tool }, { args }) => hook.beforeTool(sessionID, tool, args),
    async "tool.execute.after"({ sessionID, callID, tool, args }, result) {
      const text = await hook.afterTool(sessionID, callID, tool, args, { output: result?.output, exit: result?.metadata?.exit });
      if (text) result.output += `\n\n${text}`;
    },
    "experimental.session.compacting": ({ sessionID }) => hook.compaction(sessionID),
    async event({ event }) {
      if (event.type === "session.idle") await hook.stop(event.properties.sessionID);
    },
  };
}

async function setup({ location, session, tool }) {
  const hook = connect(location.directory, async (sessionID) => (await session.get({ sessionID })).parentID);
  await session.hook("prompt", async (event) => {
    const text = await hook.prompt(event.sessionID, event.prompt.text);
    if (text) event.prompt.text += `\n\n${text}`;
  });
  await tool.hook("execute.before", (event) => hook.beforeTool(event.sessionID, event.tool, event.input));
  await tool.hook("execute.after", async (event) => {
    if (event.status !== "completed") return;
    const { content = [], metadata } = event.result;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const text = await hook.afterTool(event.sessionID, event.id, event.tool, event.input, { output: textOf(parts), exit: metadata?.exit });
    if (text) event.result = { ...event.result, content: [...parts, { type: "text", text }] };
  });
  await session.hook("compaction", ({ sessionID }) => hook.compaction(sessionID));
  await session.hook("experimental.idle", ({ sessionID }) => hook.stop(sessionID));
}

export default { id: "hardwon", server, setup };
