// No hook of Copilot CLI can start a turn, so this extension runs the wake hook. It loads only in experimental mode.
const { joinSession } = await import("@github/copilot-sdk/extension");
const session = await joinSession({});

session.on("session.idle", () => {
  const stop = { hook_event_name: "Stop", session_id: session.sessionId, cwd: process.cwd(), last_assistant_message: "" };
  run([...SETUP.hook, "wake"], stop)
    .then(({ wake }) => wake?.startsWith("Amygdala") && session.send({ prompt: wake }))
    .catch(() => {});
});
