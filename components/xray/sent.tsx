import { Send } from "lucide-react";
import type { TraceView } from "#lib/trace/view.ts";
import { Block, Code, More, RawJson } from "./parts.tsx";

/** Exactly what the model was sent, call by call, and what its placeholders stand for. */
export function Sent({ trace: { records, legend, showsInternals } }: { trace: TraceView }) {
  const prompts = records.filter((record) => record.kind === "prompt");
  if (prompts.length === 0) return <p className="text-muted">Nothing. No model took part in this.</p>;
  return (
    <>
      {Object.keys(legend).length > 0 && (
        <div className="rounded-xl bg-bound-soft px-3 py-2 text-bound">
          <p className="font-semibold">Kept from the model</p>
          <ul className="wrap-anywhere">
            {Object.entries(legend).map(([placeholder, value]) => (
              <li key={placeholder}>
                <code>{placeholder}</code> is <bdi>{value}</bdi>
              </li>
            ))}
          </ul>
        </div>
      )}
      {prompts.map(({ position, facts: { step, model }, body }) => (
        <Block key={position} icon={Send} title={`Model call ${step}`} aside={model}>
          <div className="space-y-2 px-3 py-2">
            {step > 1 && <p className="text-muted">All of the above, and then:</p>}
            {body?.messages.map(({ role, content }, index) =>
              typeof content === "string" ? (
                // biome-ignore lint/suspicious/noArrayIndexKey: a record never changes
                <p key={index} className="whitespace-pre-wrap wrap-anywhere">
                  <b className="font-semibold">{role}:</b> <bdi>{content}</bdi>
                </p>
              ) : (
                // biome-ignore lint/suspicious/noArrayIndexKey: a record never changes
                <details key={index}>
                  <summary className="cursor-pointer py-0.5 wrap-anywhere">
                    <b className="font-semibold">{role}:</b>{" "}
                    {content
                      .map((part) =>
                        "toolName" in part ? `${part.type} ${part.toolName}` : "text" in part ? part.text : part.type,
                      )
                      .join(" · ")}
                  </summary>
                  <Code>{JSON.stringify(content, null, 2)}</Code>
                </details>
              ),
            )}
          </div>
          {step === 1 && (
            <>
              <More label="System prompt">
                <Code>{showsInternals ? body?.instructions : "Shown to staff only."}</Code>
              </More>
              <RawJson label="Tool schemas" value={body?.tools} />
            </>
          )}
        </Block>
      ))}
    </>
  );
}
