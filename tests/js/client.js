// Starts the server that the arguments name, and prints what the JavaScript SDK gets from it.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "0" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools();
const result = await client.callTool({ name: "lookup", arguments: { query: "歪了", terms: "打印" } });
const version = client.getNegotiatedProtocolVersion();
console.log(JSON.stringify({ version, tools: tools.map((tool) => tool.name), content: result.content }));
await client.close();
