/** A row of large values under small labels. */
export function Figures({ figures }: { figures: Record<string, string> }) {
  return (
    <dl className="flex flex-wrap gap-x-7 gap-y-2">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="text-xl font-semibold">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
