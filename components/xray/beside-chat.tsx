import { useSyncExternalStore } from "react";
import { Modal } from "../ui/modal.tsx";
import { Xray } from "./xray.tsx";

/** Tailwind's `xl`. */
const WIDE = "(min-width: 80rem)";

function onResize(notify: () => void) {
  const query = matchMedia(WIDE);
  query.addEventListener("change", notify);
  return () => query.removeEventListener("change", notify);
}

interface Props {
  traceId: string | undefined;
  version: string;
  /** Undefined until the user has a say: then it is open on a wide screen only. */
  isOpen: boolean | undefined;
  onClose(): void;
}

/** The X-ray as a column on a wide screen, and as a drawer on a narrow one. */
export function XrayBesideChat({ isOpen, ...props }: Props) {
  const isWide = useSyncExternalStore(
    onResize,
    () => matchMedia(WIDE).matches,
    () => true,
  );
  if (!(isOpen ?? isWide)) return null;
  return isWide ? (
    <section aria-label="X-ray" className="hidden w-[max(23rem,27vw)] shrink-0 border-l bg-surface xl:block">
      <Xray {...props} />
    </section>
  ) : (
    <Modal label="X-ray" onClose={props.onClose} className="ml-auto h-dvh max-h-none w-md max-w-full">
      <Xray {...props} />
    </Modal>
  );
}
