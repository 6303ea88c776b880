// Written by `docmap init --hook`. It refreshes the docs map when the agent finishes.
import { spawnSync } from "node:child_process"

export const DocmapBuild = async ({ directory }) => ({
  event: async ({ event }) => {
    if (event.type !== "session.idle") return
    spawnSync("docmap", ["build", "--hook"], { cwd: directory, timeout: 60000 })
  },
})
