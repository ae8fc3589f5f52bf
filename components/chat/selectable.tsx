import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  /** The first entry of a trace carries its button. */
  isFirst: boolean;
  isSelected: boolean;
  onSelect(): void;
  onOpen(): void;
  children: ReactNode;
}

/** Points the X-ray at an entry: by a click anywhere in it, or by its button, which also opens the X-ray. */
export function Selectable({ isFirst, isSelected, onSelect, onOpen, children }: Props) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same for keyboards
    // biome-ignore lint/a11y/useKeyWithClickEvents: as above
    <div
      onClick={onSelect}
      className="flex flex-wrap items-start justify-end gap-x-1 gap-y-2 empty:hidden [&>:is(article,div)]:w-full"
    >
      {isFirst && (
        <button
          type="button"
          aria-label="Show in the X-ray"
          title="Show in the X-ray"
          aria-pressed={isSelected}
          onClick={onOpen}
          className="icon-button aria-pressed:text-accent"
        >
          <ScanSearch className="size-4.5" />
        </button>
      )}
      {children}
    </div>
  );
}
