import type { ComponentProps } from "react";

export function Field({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="grid gap-1 text-sm font-medium">
      {label}
      <input {...input} className="field w-full font-normal" />
    </label>
  );
}
