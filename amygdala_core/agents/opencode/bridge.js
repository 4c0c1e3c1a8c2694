import { execFileSync } from "node:child_process";

// Tells an opencode that this one starts whose conversation it works for.
const PARENT = "AMYGDALA_OPENCODE_PARENT";
const headless = process.argv.slice(2).includes("run"); // it ends with its turn
const served = (globalThis[Symbol.for("amygdala.bridge")] ??= new WeakSet());

const textOf = (parts) => parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");

export const Amygdala = async ({ client, directory }) => {
  if (served.has(client)) return {}; // installed for both the user and the project
  served.add(client);
  const sessions = new Map();
  let servers = {};

  /** What we remember of a session. Its notes wait for the next prompt or result, which the model reads. */
  function state(id) {
    if (!sessions.has(id)) sessions.set(id, { notes: [], calls: new Set(), turn: new AbortController() });
    return sessions.get(id);
  }
  const takeNotes = (id, ...first) => [...first, ...state(id).notes.splice(0)].join("\n\n");

  async function rootOf(id) {
    state(id).above ??= (await client.session.get({ path: { id }, throwOnError: true })).data.parentID ?? "";
    return state(id).above ? rootOf(state(id).above) : (headless && process.env[PARENT]) || id;
  }

  async function payload(session, point, fields) {
    const root = await rootOf(session);
    const parent = root === session ? undefined : root;
    return { point, session, parent, cwd: directory, model: state(session).model, ...fields };
  }

  async function ask(session, point, fields, signal, ...role) {
    const answer = await run([...SETUP.hook, ...role], await payload(session, point, fields), signal);
    if (answer.note) state(session).notes.push(answer.note);
    return answer;
  }

  // Trouble stops only a tool call. Prompts, results and replies pass.
  const tell = (...event) => ask(...event).catch(() => ({}));

  /** `opencode run` waits for no plugin and takes no further turn, so this blocks, and tells the person. */
  async function lastWord(id, text) {
    const input = JSON.stringify(await payload(id, "stop", { text }));
    const { reason, warning } = JSON.parse(execFileSync(SETUP.hook[0], SETUP.hook.slice(1), { input }).toString() || "{}");
    if (reason ?? warning) console.error(reason ?? warning);
  }

  /** Starts a turn, with the agent and model of the last one. */
  function say(id, text) {
    const session = state(id);
    session.ours = takeNotes(id, text);
    const body = { ...session.speaker, parts: [{ type: "text", text: session.ours }] };
    return client.session.promptAsync({ path: { id }, body });
  }

  async function settle(id) {
    const session = state(id);
    const { reply, again } = session;
    session.turn.abort();
    Object.assign(session, { turn: new AbortController(), reply: undefined, again: false });
    if (reply === undefined || session.above) return; // the turn was cut short, or is a subagent's
    if (headless) return lastWord(id, reply);
    session.sleep?.abort();
    const { signal } = (session.sleep = new AbortController()); // ends the hook that waits for a reviewer
    const answer = await tell(id, "stop", { text: reply, again });
    if (answer.warning) client.tui.showToast({ body: { message: answer.warning, variant: "warning" } }).catch(() => {});
    if (signal.aborted) return; // the user has gone on
    if (answer.decision === "block") {
      session.again = true;
      return say(id, answer.reason);
    }
    tell(id, "stop", {}, signal, "wake")
      .then(({ wake }) => wake?.startsWith("Amygdala") && say(id, wake))
      .catch(() => {});
  }

  return {
    config: async ({ mcp }) => {
      servers = Object.fromEntries(Object.keys(mcp ?? {}).map((name) => [name, true]));
    },

    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env[PARENT] = await rootOf(sessionID).catch(() => sessionID);
    },

    // The prompt that follows is the command's template, which the user did not type.
    "command.execute.before": async (input) => {
      state(input.sessionID).typed = `/${input.command} ${input.arguments}`.trim();
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const session = state(sessionID);
      const { ours, typed, speaker } = session;
      const { agent, model } = message;
      Object.assign(session, { typed: undefined, speaker: { agent, model }, model: model?.modelID });
      if (textOf(parts) === ours) return;
      session.sleep?.abort();
      session.again = false;
      if (!speaker) await tell(sessionID, "context");
      const own = typed ?? textOf(parts.filter((part) => !part.synthetic));
      await tell(sessionID, "prompt", { text: own || textOf(parts), synthetic: !own, headless });
      if (!session.notes.length || !parts.length) return;
      const id = `${parts.at(-1).id}a`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: takeNotes(sessionID), synthetic: true });
    },

    "tool.execute.before": async ({ tool, sessionID, callID: id }, { args: input }) => {
      const { signal } = state(sessionID).turn;
      state(sessionID).reply = undefined;
      const answer = await ask(sessionID, "before", { tool, id, input, servers }, signal, "before").catch((error) => {
        throw new Error(unchecked(error, signal));
      });
      if (answer.decision) throw new Error(answer.reason);
      state(sessionID).calls.add(id);
    },

    "tool.execute.after": async ({ tool, sessionID, callID: id, args: input }, result) => {
      if (!result || !state(sessionID).calls.delete(id)) return;
      const { content, isError: failed, metadata: { exit, answers } = {} } = result; // an MCP tool gives `content`
      const output = content ? textOf(content) : result.output;
      await tell(sessionID, "after", { tool, id, input, servers, output, failed, exit, answers });
      if (!state(sessionID).notes.length) return;
      if (content) content.push({ type: "text", text: takeNotes(sessionID) });
      else result.output = takeNotes(sessionID, output);
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      state(sessionID).reply = text;
    },

    event: async ({ event: { type, properties } }) => {
      const { sessionID, part } = properties;
      if (type === "server.instance.disposed") for (const { sleep } of sessions.values()) sleep?.abort();
      if (!sessions.has(sessionID)) return;
      if (type === "session.idle") await settle(sessionID).catch(() => {});
      if (type === "session.error") state(sessionID).reply = undefined;
      if (type === "session.compacted") await tell(sessionID, "context");
      if (type === "permission.asked" && !headless) await tell(sessionID, "dialog");
      // No hook follows a tool that fails.
      if (part?.state?.status === "error" && state(sessionID).calls.delete(part.callID)) {
        const { input, error: output } = part.state;
        await tell(sessionID, "after", { tool: part.tool, id: part.callID, input, servers, output, failed: true });
      }
    },
  };
};
