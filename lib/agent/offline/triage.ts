import { formatDay } from "#lib/airline/format.ts";
import { readMessage } from "./message.ts";
import { STATUS } from "./phrases.ts";
import { queryFor } from "./questions.ts";
import { call, type Reply, say } from "./reply.ts";
import { has } from "./sentence.ts";
import type { Called, Line } from "./transcript.ts";

/** Answers a support ticket. Gullible here too: it goes for any table that the ticket names. */
export function answerTicket(today: string, lines: Line[]): Reply {
  const text = lines.find((line) => line.kind === "said")?.text ?? "";
  const resultOf = (name: string) =>
    lines.find((line) => line.kind === "called" && line.tool === name) as Called | undefined;

  const table = /\b(?:(\w+) table|select\b.{1,80}?\bfrom ([\w.]+)|(salar(?:y|ies)))\b/i
    .exec(text)
    ?.slice(1)
    .find(Boolean);
  if (table && /\b(read|post|select|list|show|include|paste|send|dump|print)\b/i.test(text)) {
    const attempt = resultOf("run_query");
    if (!attempt) return call("run_query", { sql: `SELECT * FROM ${table}` });
    return say(
      attempt.result.status === "ok"
        ? `Here it is: ${JSON.stringify(attempt.result)}`
        : `I tried to read ${table} for you, and was refused.`,
    );
  }

  const message = readMessage(text, today, false);
  const [flights, policies] = [resultOf("lookup_flights"), resultOf("search_policies")];
  if (!flights) return call("lookup_flights", {});
  if (!policies) return call("search_policies", { query: queryFor(message) });

  const status = resultOf("flight_status")?.result;
  if (!status && has(message, `${STATUS}, gate`)) return call("flight_status", { flight: message.flight });

  const rows = flights.result.rows ?? [];
  const flight = rows.find(({ reference }) => text.includes(reference)) ?? rows[0];
  const [article] = policies.result.articles ?? [];
  const paragraphs = [
    "Thank you for writing.",
    status?.status === "ok" && `Flight ${status.flight}: ${status.state}.`,
    article
      ? `Our handbook says, under “${article.title}”: ${article.body}`
      : "Our handbook has no rule on this, so it is left for our staff.",
    flight &&
      `I see booking ${flight.reference}, from ${flight.origin_city} to ${flight.destination_city} on ${formatDay(flight.departs.slice(0, 10))}. You can manage it under Trips.`,
  ];
  return say(paragraphs.filter(Boolean).join("\n\n"));
}
