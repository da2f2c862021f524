// Passes OpenCode's events to the commands in ../ustht.json, and their replies back. It decides nothing itself,
// and keeps only what must last from one event to the next.
import { execFile } from "node:child_process"
import { readFileSync } from "node:fs"

// Run a hook. Whatever goes wrong, the reply is empty.
function run(hook, fields) {
  let words = ["sh", "-c", hook.command]
  if (process.platform === "win32") words = ["powershell", "-NoProfile", "-Command", hook.powershell]
  return new Promise((resolve) => {
    const child = execFile(words[0], words.slice(1), { timeout: 60_000, maxBuffer: 2 ** 24 }, (_, out) => resolve(out))
    child.stdin.on("error", () => {}).end(JSON.stringify(fields))
  }).then(JSON.parse).catch(() => ({}))
}

export const Ustht = async ({ client, directory }) => {
  const { hooks } = JSON.parse(readFileSync(new URL("../ustht.json", import.meta.url), "utf8"))
  // The person's copy of this plugin and a project's are both loaded, and only one may act.
  const served = (globalThis.usthtServed ??= new WeakSet())
  if (served.has(client)) return {}
  served.add(client)

  const sessions = new Map()
  const created = new Set()
  const commands = new Map() // as typed, since the message will hold a command's template
  let queue = Promise.resolve() // keeps the events in order

  async function send(session, event, fields = {}) {
    const hook = hooks[event]?.find(({ matcher }) => !matcher || matcher.split("|").includes(fields.tool_name))
    if (!hook) return {}
    queue = queue.then(() => run(hook, { hook_event_name: event, cwd: directory, ...session.names, ...fields }))
    const reply = await queue
    if (reply.systemMessage) client.tui.showToast({ body: { message: reply.systemMessage, variant: "info" } }).catch(() => {})
    return { text: reply.hookSpecificOutput?.additionalContext, stop: reply.reason }
  }

  async function begin(id) {
    const info = await client.session.get({ path: { id } }).then(({ data }) => data, () => null)
    const session = { names: { session_id: id }, unsent: [] }
    if (info?.parentID) {
      const parent = await sessionOf(info.parentID)
      session.names = { session_id: parent.names.session_id, agent_id: id, agent_type: info.agent }
    }
    session.brief = send(session, "SessionStart", { source: created.has(id) ? "startup" : "resume" })
    return session
  }

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, begin(id))
    return sessions.get(id)
  }

  return {
    "command.execute.before": async (input) => {
      commands.set(input.sessionID, `/${input.command} ${input.arguments}`)
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const fields = { prompt: commands.get(sessionID), parts, arguments: process.argv }
      commands.delete(sessionID)
      const { text } = await send(await sessionOf(sessionID), "UserPromptSubmit", fields)
      if (!text || !parts.length) return
      parts.push({ id: `${parts.at(-1).id}u`, messageID: message.id, sessionID, type: "text", text, synthetic: true })
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (system[0]?.startsWith("You are a title generator")) return // it needs no rules
      const session = await sessions.get(sessionID)
      const brief = await session?.brief
      if (brief?.text) system.push(brief.text)
      if (session?.unsent.length) system.push(...session.unsent.map(({ text }) => text)) // of calls that failed
    },
    "tool.execute.before": async ({ sessionID, tool, callID }, { args }) => {
      const session = await sessionOf(sessionID)
      const { text, stop } = await send(session, "PreToolUse", { tool_name: tool, tool_input: args, tool_use_id: callID })
      if (stop) throw new Error(stop)
      if (text) session.unsent.push({ callID, text })
    },
    "tool.execute.after": async ({ sessionID, tool, callID, args }, result) => {
      const session = await sessionOf(sessionID)
      if (result?.metadata?.exit) await send(session, "PostToolUseFailure", { tool_name: tool, tool_input: args })
      const { unsent } = session
      const index = unsent.findIndex((each) => each.callID === callID)
      if (index >= 0) result.output += `\n\n${unsent.splice(index, 1)[0].text}`
    },
    "shell.env": async ({ sessionID }, { env }) => {
      const session = await sessions.get(sessionID)
      if (session) env.OPENCODE_SESSION_ID = session.names.session_id
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") created.add(properties.info.id)
      const session = await sessions.get(properties?.sessionID)
      if (!session) return
      if (type === "session.compacted") session.brief = send(session, "SessionStart", { source: "compact" })
      else await send(session, type)
    },
    dispose: async () => {
      for (const session of await Promise.all(sessions.values())) {
        if (!session.names.agent_id) await send(session, "SessionEnd")
      }
    },
  }
}
