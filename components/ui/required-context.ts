import { createContext, use } from "react";

/** A context with no default, and the hook that reads it. */
export function requiredContext<Value>(name: string) {
  const Context = createContext<Value | undefined>(undefined);
  // biome-ignore lint/correctness/noComponentHookFactories: made once for each context, when its module loads
  function useValue(): Value {
    const value = use(Context);
    if (value === undefined) throw new Error(`${name} is used outside its provider`);
    return value;
  }
  return [Context, useValue] as const;
}
