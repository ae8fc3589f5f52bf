import { useSyncExternalStore } from "react";

const never = () => () => {};

/** False in the server's HTML, and true once the page's scripts have taken over. */
export const useIsLive = (): boolean =>
  useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
