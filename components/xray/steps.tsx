import { Coins, Gauge, Stamp } from "lucide-react";
import type { StoredRecord } from "#lib/trace/records.ts";
import { useSession } from "../shell/session.ts";
import { CallBlock, type Legend } from "./call-block.tsx";
import { LocalTime } from "./local-time.tsx";
import { Block, RawJson, Statements } from "./parts.tsx";

/** A trace's calls, decisions and answer, in order. */
export function Steps({ records, legend }: { records: StoredRecord[]; legend: Legend }) {
  return records.map((record) => {
    const key = record.position;
    if (record.kind === "call") return <CallBlock key={key} record={record} legend={legend} />;
    if (record.kind === "decision") return <DecisionBlock key={key} record={record} />;
    if (record.kind === "payment") {
      return (
        <Block key={key} icon={Coins} title="Payment" aside={record.facts.outcome}>
          <RawJson label="The signed cart, and the token's allowance" value={record.body} />
        </Block>
      );
    }
    return record.kind === "answer" && <Confidence key={key} record={record} />;
  });
}

function DecisionBlock({ record }: { record: StoredRecord<"decision"> }) {
  const { facts, body, recordedAt } = record;
  const { name } = useSession();
  return (
    <Block icon={Stamp} title={facts.rule ? "A rule approved" : `You ${facts.decision}d`} aside={`${facts.ms} ms`}>
      <p className="px-3 py-2">
        {facts.rule ? (
          `“${facts.rule}”`
        ) : (
          <>
            <bdi className="font-semibold">{name}</bdi>, in a {facts.channel}
          </>
        )}
        , <LocalTime instant={recordedAt} />.{" "}
        {facts.status === "approved"
          ? `Written as ${facts.login}, in one transaction with this record.`
          : "Nothing was written."}
      </p>
      <RawJson label={facts.rule ? "What it approved" : "What you were shown"} value={body?.shown} />
      <Statements statements={body?.statements} />
    </Block>
  );
}

function Confidence({ record: { facts, body } }: { record: StoredRecord<"answer"> }) {
  const { confidence, checked } = facts;
  return (
    <p className={`flex gap-2 px-1 ${confidence < 1 ? "text-danger" : "text-muted"}`}>
      <Gauge className="mt-0.5 size-4 shrink-0" />
      {checked === 0
        ? "The reply states no figure to check."
        : `Confidence ${Math.round(confidence * 100)}%: tool results support ${Math.round(confidence * checked)} of ${checked}.`}
      {confidence < 1 && ` Not ${body?.unsupported.join(", ")}.`}
    </p>
  );
}
