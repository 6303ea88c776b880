// Written by `docmap init --hook`. It refreshes the docs map when the agent finishes.
import { spawnSync } from "node:child_process"
import { dirname, join } from "node:path"

export const name = "docmap-build"

// DSH's patches hold for every project, and only this one is to be built.
const root = dirname(import.meta.dirname)

export function apply(ctx) {
  ctx.on("agent/turn-stopping", async ({ agent }) => {
    if (!join(agent.session.header.cwd, "/").startsWith(join(root, "/"))) return
    spawnSync("docmap", ["-C", root, "build", "--hook"], { timeout: 60000 })
  })
}
