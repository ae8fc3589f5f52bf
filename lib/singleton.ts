const values: Map<string, unknown> = Reflect.get(globalThis, Symbol.for("simair.singletons")) ?? new Map();
Reflect.set(globalThis, Symbol.for("simair.singletons"), values);

/** One value for the whole process. A module variable would be made again for each Next bundle and hot reload. */
export function singleton<Value>(key: string, create: () => Value): Value {
  if (!values.has(key)) values.set(key, create());
  return values.get(key) as Value;
}
