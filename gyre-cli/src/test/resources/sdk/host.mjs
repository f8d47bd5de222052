// Drives Gyre with the official TypeScript Agent SDK, and prints what it saw as one line of JSON.
// Arguments: the node_modules folder, and the path of the command.
import { createRequire } from 'node:module';
import { PassThrough } from 'node:stream';

const [modules, command] = process.argv.slice(2);
const { createSdkMcpServer, query, tool } = await import(`${modules}/@anthropic-ai/claude-agent-sdk/sdk.mjs`);
const { z } = createRequire(`${modules}/`)('zod');

const seen = { hooks: [], asked: [], results: [], subagentEvents: 0, partials: 0 };
const add = tool('add', 'Adds two numbers', { a: z.number(), b: z.number() },
  async ({ a, b }) => ({ content: [{ type: 'text', text: String(a + b) }] }));
const record = [{ hooks: [async (input) => (seen.hooks.push(input.hook_event_name), {})] }];

const prompt = new PassThrough({ objectMode: true });
const conversation = query({
  prompt,
  options: {
    pathToClaudeCodeExecutable: command,
    includePartialMessages: true,
    allowedTools: ['mcp__host__add'],
    mcpServers: {
      host: createSdkMcpServer({ name: 'host', tools: [add] }),
      reference: { command: `${modules}/.bin/mcp-server-everything` },
    },
    agents: { scout: { description: 'Looks around', prompt: 'You are a scout.' } },
    hooks: { UserPromptSubmit: record, PreToolUse: record, SubagentStop: record, Stop: record },
    canUseTool: async (name, input) => (seen.asked.push(name), { behavior: 'allow', updatedInput: input }),
    onElicitation: async (request) => ((seen.elicited = request.serverName), { action: 'decline' }),
  },
});

async function say(content, uuid) {
  prompt.write({ type: 'user', uuid, message: { role: 'user', content }, parent_tool_use_id: null, session_id: '' });
  for (;;) {
    const { value: message } = await conversation.next();
    if (message.type === 'stream_event') seen.partials++;
    if (message.parent_tool_use_id) seen.subagentEvents++;
    if (message.type === 'result') return seen.results.push(message.result ?? message.errors);
  }
}

const first = '11111111-1111-4111-8111-111111111111';
await say('Work.', first);
seen.servers = (await conversation.mcpServerStatus()).map((server) => `${server.name} ${server.status}`).sort();
seen.rewound = (await conversation.rewindFiles(first)).filesChanged;
await conversation.setModel('haiku');
await say('Again.');
conversation.close();
console.log(JSON.stringify(seen));
