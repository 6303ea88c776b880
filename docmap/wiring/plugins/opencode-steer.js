// Written by `docmap init --steer`. It hands prompts and reads to `docmap hook`.
import { spawnSync } from "node:child_process"

export const DocmapSteer = async ({ directory }) => {
  const ask = (event) => {
    const input = JSON.stringify({ cwd: directory, ...event })
    const options = { cwd: directory, input, encoding: "utf8", timeout: 10000 }
    try {
      return JSON.parse(spawnSync("docmap", ["hook"], options).stdout).hookSpecificOutput
    } catch {
      return {}
    }
  }
  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      const event = { hook_event_name: "UserPromptSubmit", session_id: sessionID, prompt }
      const text = ask(event).additionalContext
      if (!text) return
      const id = `${parts.at(-1).id}d`
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (tool !== "read" && tool !== "bash") return
      const event = { hook_event_name: "PreToolUse", session_id: sessionID }
      const reason = ask({ ...event, tool_name: tool, tool_input: args }).permissionDecisionReason
      if (reason) throw new Error(reason)
    },
  }
}
