import { useIsLive } from "../ui/use-is-live.ts";

/** On the viewer's own clock, which the server does not know. */
export function LocalTime({ instant }: { instant: string }) {
  const local = useIsLive() && new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  return <time dateTime={instant}>{local}</time>;
}
