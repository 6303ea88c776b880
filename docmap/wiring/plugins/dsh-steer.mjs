// Written by `docmap init --steer`. It hands prompts and reads to `docmap hook`.
import { spawnSync } from "node:child_process"
import { randomUUID } from "node:crypto"

export const name = "docmap-steer"

function ask(agent, event) {
  const { cwd, id } = agent.session.header
  const input = JSON.stringify({ cwd, session_id: id, ...event })
  const options = { cwd, input, encoding: "utf8", timeout: 10000 }
  try {
    return JSON.parse(spawnSync("docmap", ["hook"], options).stdout).hookSpecificOutput
  } catch {
    return {}
  }
}

export function apply(ctx) {
  ctx.on("agent/pre-step", async ({ agent, messages }, next) => {
    const decision = await next()
    const typed = messages.filter((one) => one.source?.kind === "user").flatMap((one) => one.content)
    const prompt = typed.map((block) => block.text ?? "").join("\n")
    if (!prompt || decision.kind !== "enter") return decision
    const text = ask(agent, { hook_event_name: "UserPromptSubmit", prompt }).additionalContext
    if (!text) return decision
    const content = [{ type: "text", text }]
    const ours = { id: randomUUID(), role: "user", content, source: { kind: "docmap" } }
    return { ...decision, messages: [...decision.messages, ours] }
  })
  ctx.on("tools/pre-execute", async (call, next) => {
    if (!call.agent || !["read", "bash"].includes(call.name)) return next()
    const event = { hook_event_name: "PreToolUse", tool_name: call.name, tool_input: call.arguments }
    const reason = ask(call.agent, event).permissionDecisionReason
    return reason ? { kind: "deny", reason } : next()
  })
}
