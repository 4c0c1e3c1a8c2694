// Tells a pi that this one starts whose conversation it works for.
const PARENT = "AMYGDALA_PI_PARENT";
const shared = (globalThis[Symbol.for("amygdala.bridge")] ??= { parent: process.env[PARENT], starts: new WeakSet() });

const textOf = (content) => (Array.isArray(content) ? content.filter((part) => part.type === "text") : content);
const shown = (content, display) => ({ customType: "amygdala-note", content, display });

export default function (pi) {
  const notes = []; // they wait for the next prompt, result or send-back, which the model reads
  const takeNotes = (...first) => [...first, ...notes.splice(0)].join("\n\n");
  let sendBacks = 0;
  let sleep; // aborts the hook that waits for a reviewer between turns
  let spare = false; // installed for both the user and the project, and the other copy does the work

  async function ask(event, ctx, signal, ...role) {
    if (spare) return {};
    const _ctx = {
      cwd: ctx.cwd,
      sessionId: ctx.sessionManager.getSessionId(),
      sessionFile: ctx.sessionManager.getSessionFile(),
      model: ctx.model?.id,
      parent: ctx.mode === "tui" ? undefined : shared.parent,
      dialog: ctx.mode === "tui",
      sendBacks,
    };
    process.env[PARENT] = _ctx.parent || _ctx.sessionId;
    const answer = await run([...SETUP.hook, ...role], { ...event, _ctx }, signal);
    if (answer.note) notes.push(answer.note);
    return answer;
  }

  // Trouble stops only a tool call. Prompts, results and replies pass.
  const tell = (event, ctx) => ask(event, ctx).catch(() => ({}));

  pi.on("session_start", async (event, ctx) => {
    spare = shared.starts.has(event);
    shared.starts.add(event);
    notes.length = 0;
    // Not while loading: pi refuses to start if two extensions then offer a tool of one name.
    if (!pi.getAllTools().some((tool) => tool.name === SETUP.tool.name)) {
      pi.registerTool({
        ...SETUP.tool,
        execute: (_id, input, signal, _update, { cwd }) => run(SETUP.ledger, { cwd, input }, signal),
      });
    }
    await tell(event, ctx);
  });

  pi.on("session_compact", async ({ type, reason }, ctx) => {
    await tell({ type, reason }, ctx);
  });

  pi.on("input", async ({ type, text, source }, ctx) => {
    sendBacks = 0;
    await tell({ type, text, source }, ctx);
  });

  pi.on("before_agent_start", () => (notes.length ? { message: shown(takeNotes(), false) } : undefined));

  pi.on("tool_call", async (event, ctx) => {
    try {
      const answer = await ask(event, ctx, ctx.signal, "before");
      if (answer.decision === "ask" && !(await ctx.ui.confirm("Run this step?", answer.reason, { signal: ctx.signal }))) {
        return { block: true, reason: `${answer.reason}\nThe user said no. Do not try it another way.` };
      }
      return answer.decision === "deny" ? { block: true, reason: answer.reason } : undefined;
    } catch (error) {
      return { block: true, reason: unchecked(error, ctx.signal) };
    }
  });

  pi.on("tool_result", async (event, ctx) => {
    const { type, toolName, toolCallId, input, isError, content, structuredContent } = event;
    const exit = { exit_code: structuredContent?.exit_code };
    await tell({ type, toolName, toolCallId, input, isError, content: textOf(content), structuredContent: exit }, ctx);
    if (!notes.length || event.parentToolCallId) return undefined; // a nested call's result goes to a script
    return { content: [...content, { type: "text", text: `\n\n${takeNotes()}` }], structuredContent };
  });

  pi.on("agent_before_settle", async ({ type, outcome, context, entries }, ctx) => {
    const reply = context.contextMessages.findLast((message) => message.role === "assistant");
    const contextMessages = reply ? [{ role: reply.role, content: textOf(reply.content) }] : [];
    const answer = await tell({ type, outcome, context: { contextMessages } }, ctx);
    if (answer.warning) ctx.ui?.notify(answer.warning, "warning");
    if (answer.decision !== "block") return undefined;
    sendBacks += 1;
    return { entries: [...entries, { type: "custom_message", ...shown(takeNotes(answer.reason), true) }], continue: true };
  });

  pi.on("agent_settled", (_, ctx) => {
    sendBacks = 0;
    if (ctx.mode !== "tui" && ctx.mode !== "rpc") return; // any other pi ends with its turn
    sleep?.abort();
    sleep = new AbortController();
    ask({ type: "agent_before_settle" }, ctx, sleep.signal, "wake")
      .then(({ wake }) => wake?.startsWith("Amygdala") && pi.sendMessage(shown(wake, true), { triggerTurn: true }))
      .catch(() => {});
  });

  pi.on("session_shutdown", () => sleep?.abort());
}
