import { useChat } from "@ai-sdk/react";
import { getToolName, isToolUIPart, type UIMessage } from "ai";
import { DurableChatTransport } from "durable-worker/ai/transport";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";

// The chat's id is in the address, so a reload finds the same chat.
location.hash ||= crypto.randomUUID();
const id = location.hash.slice(1);
const transport = new DurableChatTransport({ api: `/api/chats/${id}` });

function Chat({ history }: { history: UIMessage[] }) {
  const { messages, sendMessage, resumeStream, status, error } = useChat({
    id,
    messages: history,
    transport,
    resume: true,
  });
  useEffect(() => void (transport.onRewind = resumeStream), [resumeStream]);
  const isBusy = status === "submitted" || status === "streaming";

  return (
    <>
      {messages.map(({ id, role, parts }) => (
        <article key={id} className={role}>
          {parts.map((part, place) => (
            <Part key={place} part={part} />
          ))}
        </article>
      ))}
      <form action={(form) => void sendMessage({ text: String(form.get("text")) })}>
        <input name="text" aria-label="Message" required />
        <button name="send" disabled={isBusy}>
          Send
        </button>
        <button name="stop" type="button" disabled={!isBusy} onClick={() => transport.cancel()}>
          Stop
        </button>
      </form>
      <output>{error?.message ?? status}</output>
    </>
  );
}

function Part({ part }: { part: UIMessage["parts"][number] }) {
  if (part.type === "text") return <p>{part.text}</p>;
  if (!isToolUIPart(part)) return null;
  const call = `${getToolName(part)} ${JSON.stringify(part.input)}`;
  if (part.state !== "approval-requested") return <p>{`${call}: ${part.output ?? part.errorText ?? part.state}`}</p>;
  const decide = (approved: boolean) => () => transport.decide({ id: part.approval.id, approved });
  return (
    <p>
      {call}?{" "}
      <button name="approve" onClick={decide(true)}>
        Approve
      </button>{" "}
      <button onClick={decide(false)}>Refuse</button>
    </p>
  );
}

createRoot(document.querySelector("main")!).render(<Chat history={await transport.load()} />);
