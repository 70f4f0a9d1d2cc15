// Asks through AG-UI's own client, which verifies the order and shape of every event.
import { HttpAgent } from "@ag-ui/client";

const [url, token, ...questions] = process.argv.slice(2);
const agent = new HttpAgent({ url, headers: { Authorization: `Bearer ${token}` } });
const endings = [];
for (const [place, content] of questions.entries()) {
  agent.addMessage({ id: `question-${place}`, role: "user", content });
  await agent.runAgent(
    {},
    {
      onRunFinishedEvent: ({ result }) => void endings.push(result),
      onRunErrorEvent: ({ event }) => void endings.push({ error: event.message }),
    },
  );
}
console.log(JSON.stringify({ messages: agent.messages, endings }));
